"""Which modules and names exist in which releases, and what each name is an alias of."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from daglint.catalog.releases import EVERY, newest, parse_span
from daglint.catalog.store import Table

_MOST_HOPS = 12


class Module(NamedTuple):
    present: int = 0
    dynamic: int = 0
    """The releases in which it has names that cannot be listed."""
    names: dict[str, list[tuple[int, str | None]]] = {}  # noqa: RUF012
    """Per name: some releases, and what it is imported from in them (None: defined here)."""
    exports: dict[str, str] = {}  # noqa: RUF012
    constants: dict[str, dict[str, Any]] = {}  # noqa: RUF012


def is_airflow(dotted: str) -> bool:
    return dotted == "airflow" or dotted.startswith("airflow.")


class Names:
    """The import graph of all catalogued releases. Sets of releases are masks."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.module = cache(self._module)

    def _module(self, name: str) -> Module:
        record = self.table.get(name) if is_airflow(name) else None
        if record is None:
            return Module()
        names: dict[str, list[tuple[int, str | None]]] = {}
        for span, sources in record.get("names", {}).items():
            mask = parse_span(span)
            for source, words in sources.items():
                for word in words.split():
                    local, _, original = word.partition("=")
                    target = None if source == "." else f"{source}.{original or local}".lstrip(".")
                    names.setdefault(local, []).append((mask, target))
        present, dynamic = parse_span(record["in"]), parse_span(record.get("dynamic", ""))
        return Module(present, dynamic, names, record.get("all", {}), record.get("constants", {}))

    def split(self, dotted: str, mask: int) -> tuple[str, list[str]]:
        """The deepest module on the way to `dotted`, and the attributes after it."""
        parts = dotted.split(".")
        depth = 1
        while depth < len(parts) and self.module(".".join(parts[: depth + 1])).present & mask:
            depth += 1
        return ".".join(parts[:depth]), parts[depth:]

    def bindings(self, dotted: str, mask: int) -> list[tuple[int, str | None]]:
        """One step along the imports: where `dotted` leads in each release, newest first."""
        parts = dotted.split(".")
        found: list[tuple[int, str | None]] = []
        for depth in range(1, len(parts)):
            module = self.module(".".join(parts[:depth]))
            submodule = self.module(".".join(parts[: depth + 1])).present
            last = depth == len(parts) - 1
            for releases, target in module.names.get(parts[depth], ()):
                # A package may rebind the name of its own submodule, as with `task_group`.
                if releases := releases & mask & (EVERY if last else ~submodule):
                    found.append((releases, target and ".".join([target, *parts[depth + 1 :]])))
                    mask &= ~releases
            if not (mask := mask & submodule):
                break
        if mask and is_airflow(dotted):
            found.append((mask, None))
        return sorted(found, key=lambda binding: -binding[0])

    def follow(self, dotted: str, mask: int, hops: int = _MOST_HOPS) -> Iterator[tuple[str, int]]:
        """All that `dotted` is an alias of and then itself, each with the releases concerned."""
        for releases, target in self.bindings(dotted, mask):
            if target and not is_airflow(target):
                yield target, releases
            elif target and hops:
                yield from self.follow(target, releases, hops - 1)
            yield dotted, releases

    def present(self, dotted: str, mask: int = EVERY) -> int:
        return sum(releases for releases, _ in self.bindings(dotted, mask))

    def canonical(self, dotted: str, mask: int) -> str:
        """Follow `dotted` to its definition, and then through that object's later moves."""
        release = newest(self.present(dotted, mask) or self.present(dotted))
        while chain := [name for name, _ in self.follow(dotted, release)]:
            # The chain starts at the definition, which wins among paths that last equally long.
            survivor = max(chain, key=lambda name: newest(self.present(name)))
            latest = newest(self.present(survivor))
            if latest <= release:
                return chain[0]
            dotted, release = survivor, latest
        return dotted
