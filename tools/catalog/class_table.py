"""The table of classes: exact per minor for core, merged per generation for providers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from daglint.catalog.classes import encode, merge
from daglint.catalog.releases import each, generation
from daglint.model.class_info import ClassInfo
from tools.catalog.describe import describe
from tools.catalog.facts import Class
from tools.catalog.library import Library, Release
from tools.catalog.spans import by_span


def class_table(library: Library) -> dict[str, Any]:
    samples: dict[str, dict[int, list[ClassInfo]]] = defaultdict(lambda: defaultdict(list))
    for release in library.releases:
        names = [
            f"{module.name}.{name}"
            for module in release.modules.values()
            for name, choices in module.names.items()
            if any(isinstance(meaning, Class) for _, meaning in choices)
        ]
        for scope, minor in _installations(library, release):
            for name in names:
                found, _ = library.resolve(name, release, minor)
                is_defined = found and found.dotted == name and isinstance(found.meaning, Class)
                if found and is_defined and (info := describe(library, found)):
                    samples[name][scope].append(info)
    return {
        name: by_span({scope: encode(merge(infos)) for scope, infos in scopes.items()})
        for name, scopes in samples.items()
    }


def _installations(library: Library, release: Release) -> Iterator[tuple[int, int]]:
    """The minors that facts will hold for, each with a minor to read the release beside.

    A provider is read beside the newest and the oldest Airflow that it fits in each generation,
    and so beside new and old releases of the providers that its bases come from.
    """
    if release.is_core:
        yield release.minors, release.minors
        return
    for scope in (generation(3), generation(2)):
        minors = each(release.minors & library.minors & scope)
        yield from ((scope, minor) for minor in dict.fromkeys(minors[:1] + minors[-1:]))
