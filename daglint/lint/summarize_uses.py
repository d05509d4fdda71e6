"""Lists the Variables and connections that a file uses."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import replace

from daglint.model.effects import Lookup, Trace
from daglint.model.queries import NotKnownError, plain, sketch, text_of
from daglint.model.run import Run
from daglint.model.summary import KeyUse
from daglint.model.values import Value


def uses_of(run: Run, dag_ids: tuple[str, ...]) -> tuple[KeyUse, ...]:
    """A use while loading belongs to all of the file's DAGs, and one in a task to that task's.

    Code that nothing was seen to reach counts as run later, for no DAG.
    """
    owners = _dags_by_body(run)
    counts: Counter[KeyUse] = Counter()
    for lookup in run.effects(Lookup):
        loading = run.when(lookup) == "parse"
        use = KeyUse(
            kind=lookup.kind,
            key=text_of(lookup.key),
            label=sketch(lookup.key) if lookup.key else "…",
            location=lookup.site.location,
            when="parse" if loading else "run",
            dag_ids=dag_ids if loading else tuple(sorted(owners.get(lookup.context.trace, ()))),
            action=lookup.action,
            has_default=lookup.default is not None,
            default=_as_json(lookup.default),
            json=bool(lookup.json),
        )
        counts[use] += 1
    return tuple(
        replace(use, count=count) if use.when == "parse" else use for use, count in counts.items()
    )


def _dags_by_body(run: Run) -> dict[Trace, set[str]]:
    owners: dict[Trace, set[str]] = {}
    for task in run.tasks:
        if task.dag and task.dag.dag_id:
            for body in (*task.bodies, *task.callbacks):
                owners.setdefault(body, set()).add(task.dag.dag_id)
    return owners


def _as_json(value: Value | None) -> str | None:
    try:
        return None if value is None else json.dumps(plain(value), ensure_ascii=False)
    except (NotKnownError, TypeError, ValueError):
        return None
