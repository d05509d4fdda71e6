"""Python's own semantics, interpreted on libcst nodes."""
