"""Undoes changes to objects that outlive the code which changed them.

Airflow loads each DAG file, and runs each task, in a process of its own. Here helper modules are
shared between files, and a file's objects between its tasks, so changes to them are rolled back.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, Protocol

from daglint.model.context import Context
from daglint.model.effects import Trace


class Mutable(Protocol):
    born: Context


Snapshots = dict[Any, list[tuple[str, object]]]


class Journal:
    def __init__(self) -> None:
        self.shared: set[Trace] = set()  # the loads of modules that later files may reuse
        self.tainted = False  # some shared object differs from how its module left it
        self._of_file: Snapshots = {}
        self._of_body: Snapshots | None = None

    def remember(self, target: Mutable) -> None:
        is_shared = target.born.trace in self.shared
        self.tainted |= is_shared
        snapshots = self._of_body
        if snapshots is None and is_shared:
            snapshots = self._of_file
        if snapshots is not None and target not in snapshots:
            snapshots[target] = _snapshot(target)

    @contextmanager
    def body(self) -> Iterator[None]:
        tainted, self._of_body = self.tainted, {}
        try:
            yield
        finally:
            _restore(self._of_body)
            self.tainted, self._of_body = tainted, None

    def next_file(self) -> None:
        _restore(self._of_file)
        self.tainted, self._of_file = False, {}


def _snapshot(target: Any) -> list[tuple[str, object]]:
    state = [(member.name, getattr(target, member.name)) for member in fields(target)]
    return [(name, held.copy() if isinstance(held, list | dict) else held) for name, held in state]


def _restore(snapshots: Snapshots) -> None:
    for target, state in snapshots.items():
        for name, held in state:
            setattr(target, name, held)
