"""Output formats. Each turns plain results into text, and prints nothing itself."""
