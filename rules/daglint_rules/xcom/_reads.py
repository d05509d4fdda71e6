"""The pulls of a file, gathered from every language."""

from collections.abc import Iterator
from typing import Any

from daglint.lint.api import File
from daglint.model.dags import Dag, Task
from daglint_rules.xcom._pulls import Pull, python_pulls, result_pulls


def all_pulls(file: File[Any]) -> Iterator[Pull]:
    yield from python_pulls(file)
    yield from result_pulls(file)


def tasks_by_id(file: File[Any]) -> dict[tuple[Dag | None, str | None], list[Task]]:
    """An id may stand for several tasks, made in branches that exclude each other."""
    index: dict[tuple[Dag | None, str | None], list[Task]] = {}
    for task in file.run.tasks:
        if task.task_id is not None:
            index.setdefault((task.dag, task.task_id), []).append(task)
    return index
