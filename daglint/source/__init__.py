"""Bytes to text, trees, positions and suppression comments. libcst loads on the first parse."""

from daglint.source.file import SourceFile
from daglint.source.suppressions import Suppression
from daglint.source.text import SourceError, TextFile

__all__ = ["SourceError", "SourceFile", "Suppression", "TextFile"]
