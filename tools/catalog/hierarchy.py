"""A class's bases, in method resolution order."""

from functools import cache

from tools.catalog.facts import Class
from tools.catalog.library import Definition, Library

_INERT_BASES = {"object", "ABC", "Generic", "Protocol"}

Lineage = tuple[Definition | None, ...]
"""None stands for a base that is not Airflow's, or that did not resolve."""


def find_class(library: Library, owner: Definition, name: str) -> Definition | None:
    found, rest = library.lookup(owner.place, name)
    return found if found and not rest and isinstance(found.meaning, Class) else None


@cache
def lineage(library: Library, definition: Definition) -> Lineage:
    order: list[Definition | None] = [definition]
    for name in body(definition).bases:
        if name.rpartition(".")[2] not in _INERT_BASES:
            base = find_class(library, definition, name)
            order += lineage(library, base) if base and base is not definition else [None]
    # Keeping each class's last appearance gives Python's order for hierarchies like Airflow's.
    return tuple(reversed(dict.fromkeys(reversed(order))))


def body(definition: Definition) -> Class:
    assert isinstance(definition.meaning, Class)
    return definition.meaning


def owner_of(classes: Lineage, attribute: str) -> Definition | None:
    return next((c for c in classes if c and attribute in body(c).attributes), None)
