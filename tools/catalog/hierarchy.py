"""A class's bases, in method resolution order."""

from collections.abc import Iterator
from functools import cache

from tools.catalog.facts import Class, Value
from tools.catalog.library import Definition, Library

_INERT_BASES = {"object", "ABC", "Generic", "Protocol"}

Lineage = tuple[Definition | None, ...]
"""None stands for a base that is not Airflow's, or that did not resolve."""


def find_class(library: Library, owner: Definition, name: str) -> Definition | None:
    found, rest = library.lookup(owner.place, name)
    if found and isinstance(found.meaning, Value):
        # The compat provider builds some classes at run time, and writes out a stand-in.
        found, rest = library.lookup(found.place, f"StandIn{found.name}")
    return found if found and not rest and isinstance(found.meaning, Class) else None


@cache
def lineage(library: Library, definition: Definition) -> Lineage:
    names = [name for name in body(definition).bases if name.rpartition(".")[2] not in _INERT_BASES]
    bases = [find_class(library, definition, name) for name in names]
    bases = [None if base is definition else base for base in bases]
    lines: list[list[Definition | None]] = [
        list(lineage(library, base)) if base else [None] for base in bases
    ]
    return (definition, *_linearize([*lines, list(dict.fromkeys(bases))]))


def _linearize(lines: list[list[Definition | None]]) -> Iterator[Definition | None]:
    """Python's C3 merge. Bases from mismatched releases may defy it, and then go in order."""
    while lines := [line for line in lines if line]:
        free = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        head = next(free, lines[0][0])
        yield head
        lines = [[item for item in line if item is not head] for line in lines]


def body(definition: Definition) -> Class:
    assert isinstance(definition.meaning, Class)
    return definition.meaning


def owner_of(classes: Lineage, attribute: str) -> Definition | None:
    return next((c for c in classes if c and attribute in body(c).attributes), None)
