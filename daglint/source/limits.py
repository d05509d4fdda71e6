"""Refusing code that is too deep for the parser, before it gets there."""


def find_excess(text: str) -> tuple[str, int] | None:
    """The limit that `text` exceeds, and the offset where it does."""
    return None
