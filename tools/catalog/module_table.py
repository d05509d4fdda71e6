"""The table of modules: their names, what those are imported from, and their constants."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

from daglint.catalog.names import is_airflow
from daglint.catalog.releases import EVERY, each, format_span, generation
from tools.catalog.facts import Alias, Class, Module, Value
from tools.catalog.library import Library, Place, Release
from tools.catalog.spans import words_by_span
from tools.catalog.values import UNKNOWN, class_attribute, defined_value

_LONGEST_CONSTANT = 80
# Plugins add their macros here, and other distributions their providers.
_EXTENSIBLE = ("airflow.macros", "airflow.providers")


@dataclass
class _Entry:
    present: int = 0
    dynamic: int = 0
    names: dict[str, dict[str | None, int]] = field(default_factory=lambda: defaultdict(dict))
    exports: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    constants: dict[str, dict[Any, int]] = field(default_factory=lambda: defaultdict(dict))

    def bind(self, name: str, target: str | None, mask: int) -> None:
        """Releases come newest first, and the newest says where a name leads."""
        targets = self.names[name]
        if mask := mask & ~sum(targets.values()):
            targets[target] = targets.get(target, 0) | mask


def module_table(library: Library) -> dict[str, Any]:
    entries: dict[str, _Entry] = defaultdict(_Entry)
    for release in library.releases:
        for module in release.modules.values():
            _add(library, release, module, entries[module.name])
            package = module.name
            while package := package.rpartition(".")[0]:
                entries[package].present |= release.minors
                # A namespace package such as `airflow.providers.apache` is open to others.
                if package not in release.modules and package.count(".") == 2:
                    entries[package].dynamic |= 0 if release.is_core else release.minors
    for name in _EXTENSIBLE:
        entries[name].dynamic = entries[name].present
    return {name: _record(entry) for name, entry in entries.items() if entry.present}


def _add(library: Library, release: Release, module: Module, entry: _Entry) -> None:
    entry.present |= release.minors
    if module.dynamic or not all(map(is_airflow, module.stars)):
        entry.dynamic |= release.minors
    for name in module.exports or ():
        entry.exports[name] |= release.minors
    for name, choices in module.names.items():
        if name.startswith("__") and name != "__version__":
            continue
        is_plain = len(choices) == 1 and choices[0][0] == EVERY
        for mask in [release.minors] if is_plain else each(release.minors):
            place = Place(release, module.name, mask)
            if meaning := choices[0][1] if is_plain else library.choose(place, name):
                target = meaning.target if isinstance(meaning, Alias) else None
                entry.bind(name, None if target == f"{module.name}.{name}" else target, mask)
    for minor in each(release.minors) if module.stars else ():
        for name, target in _starred(library, Place(release, module.name, minor)):
            entry.bind(name, target, minor)
    for major in (1, 2, 3):
        if mask := release.minors & generation(major):
            for name, value in _constants(library, Place(release, module.name, each(mask)[0])):
                entry.constants[name][value] = entry.constants[name].get(value, 0) | mask


def _starred(library: Library, place: Place) -> Iterator[tuple[str, str]]:
    for star in place.release.modules[place.module].stars:
        found, rest = library.resolve(star, place.release, place.minor)
        if found and not rest and found.meaning is None:
            source = found.place.release.modules[found.place.module]
            names = [*source.names, *(name for name, _ in _starred(library, found.place))]
            yield from ((name, f"{star}.{name}") for name in names if not name.startswith("_"))


def _constants(library: Library, place: Place) -> Iterator[tuple[str, Any]]:
    """Upper-case names of the module and of its classes. One that is not simple is `UNKNOWN`."""
    for name, choices in place.release.modules[place.module].names.items():
        meanings = [meaning for mask, meaning in choices if mask & place.minor]
        match meanings:
            case [Value(source=str(source))] if _is_constant(name) and "conf.get" not in source:
                members = [""]
            case [Class(attributes=attributes)]:
                members = list(filter(_is_constant, attributes))
            case _:
                continue
        found, _ = library.lookup(place, name) if members else (None, [])
        for member in members if found and found.meaning is meanings[0] else ():
            assert found
            value = (
                class_attribute(library, found, member) if member else defined_value(library, found)
            )
            is_simple = isinstance(value, str | int) and len(str(value)) <= _LONGEST_CONSTANT
            yield f"{name}.{member}".rstrip("."), value if is_simple else UNKNOWN


def _is_constant(name: str) -> bool:
    return name.isupper() and not name.startswith("_")


def _record(entry: _Entry) -> dict[str, Any]:
    names: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, targets in sorted(entry.names.items()):
        for target, mask in targets.items():
            source, _, original = target.rpartition(".") if target else (".", "", name)
            names[mask][source].append(name if original == name else f"{name}={original}")
    constants: dict[int, dict[str, Any]] = defaultdict(dict)
    for name, values in sorted(entry.constants.items()):
        for value, mask in values.items():
            disputed = [other for rival, other in values.items() if rival != value]
            if value is not UNKNOWN and (mask := mask & ~reduce(or_, disputed, 0)):
                constants[mask][name] = value
    record = {
        "in": format_span(entry.present),
        "dynamic": format_span(entry.dynamic),
        "names": {
            format_span(mask): {
                source: " ".join(words) for source, words in sorted(sources.items())
            }
            for mask, sources in sorted(names.items())
        },
        "all": words_by_span(entry.exports),
        "constants": {format_span(mask): values for mask, values in sorted(constants.items())},
    }
    return {key: value for key, value in record.items() if value}
