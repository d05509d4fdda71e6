"""Building edits, judging where a template may go, and splicing edits into a file.

The modules are imported one by one, as most of them need libcst and a cached run must not.
"""
