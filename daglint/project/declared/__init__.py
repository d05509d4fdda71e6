"""Variables and connections that the project's deployment files declare."""

from daglint.project.declared.conventional import find_declared
from daglint.project.declared.declaration import Declaration, Kind, Part, Source, Unseen
from daglint.project.declared.lookup import Declared
from daglint.project.declared.named import declared_for
from daglint.project.declared.reader import BadFile

__all__ = [
    "BadFile",
    "Declaration",
    "Declared",
    "Kind",
    "Part",
    "Source",
    "Unseen",
    "declared_for",
    "find_declared",
]
