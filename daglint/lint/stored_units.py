"""Units as the cache holds them. Most of their inputs are shared, so each is stored once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from daglint.lint.cache import Cache, decode, digest, encode
from daglint.lint.installation import code_stamp
from daglint.lint.registry import load_registry
from daglint.lint.stored_outcome import still_hold
from daglint.lint.unit import Key, Unit
from daglint.project import Workspace


@dataclass(frozen=True, slots=True)
class _Stored:
    rule_stamp: str
    inputs: list[tuple[str, str]]
    rules: list[str]
    units: list[tuple[list[int], int, bytes]]  # indices into the two lists above, and the rest


class StoredUnits:
    def __init__(self, cache: Cache, name: str) -> None:
        self._cache = cache
        self._name = f"units-{name}"
        self.rule_stamp = digest(code_stamp(load_registry().code))

    def load(self, workspace: Workspace) -> dict[Key, Unit]:
        """The units whose inputs all still hold."""
        stored = self._cache.read(self._name, _Stored)
        if stored is None or stored.rule_stamp != self.rule_stamp:
            return {}
        inputs = stored.inputs
        changed = {at for at, pair in enumerate(inputs) if not still_hold(workspace, dict([pair]))}
        units = {}
        for indices, rules, data in stored.units:
            if changed.isdisjoint(indices) and (unit := decode(data, Unit)):
                job = unit.job._replace(rules=stored.rules[rules])
                own = dict(map(inputs.__getitem__, indices))
                units[job[:2]] = replace(unit, job=job, inputs=own)
        return units

    def save(self, units: Iterable[Unit]) -> None:
        inputs: dict[tuple[str, str], int] = {}
        rules: dict[str, int] = {}
        stored = [
            (
                [inputs.setdefault(pair, len(inputs)) for pair in unit.inputs.items()],
                rules.setdefault(unit.job.rules, len(rules)),
                data,
            )
            for unit in units
            if (data := encode(replace(unit, job=unit.job._replace(rules=""), inputs={})))
        ]
        self._cache.write(self._name, _Stored(self.rule_stamp, list(inputs), list(rules), stored))
