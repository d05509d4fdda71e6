"""Bytes to text, trees, positions and suppression comments. libcst loads on the first parse."""

from daglint.source.file import SourceFile
from daglint.source.suppressions import Suppression
from daglint.source.text import LimitError, SourceError, TextFile

__all__ = ["LimitError", "SourceError", "SourceFile", "Suppression", "TextFile"]
