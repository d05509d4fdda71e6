"""A sensor or trigger names a task that a known DAG lacks, or misspells a known DAG's id.

## Why it matters

`ExternalTaskSensor` does not check what it waits for unless told to, so it waits until it times
out, by default after seven days. `TriggerDagRunOperator` fails. A DAG id that is unlike any in the
project is not reported, since that DAG may live in another repository. Neither is one that differs
in a digit or in a short word, as `sales_v2` and `sales_eu` do from their siblings.

## Bad

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator
from airflow.sensors.external_task import ExternalTaskSensor

with DAG("orders", schedule=None):
    EmptyOperator(task_id="load_orders")

with DAG("report", schedule=None):
    ExternalTaskSensor(task_id="wait", external_dag_id="orders", external_task_id="load_order")
```

## Good

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator
from airflow.sensors.external_task import ExternalTaskSensor

with DAG("orders", schedule=None):
    EmptyOperator(task_id="load_orders")

with DAG("report", schedule=None):
    ExternalTaskSensor(task_id="wait", external_dag_id="orders", external_task_id="load_orders")
```
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from daglint.lint.api import File, Finding, Note, Project, Rule, finding, related
from daglint.model.place import Location
from daglint.model.summary import DagSummary, LinkSummary
from daglint_rules.dependencies._tasks import argument_site, listing, suggestion

RULE = Rule("warning", roles=("dag",))

_ARGUMENTS = {
    "dag": ("external_dag_id", "trigger_dag_id"),
    "task": ("external_task_id", "external_task_ids", "external_task_group_id"),
}
_COSTS = {
    "sensor": "The sensor waits until it times out.",
    "trigger": "The trigger fails, as it finds no such DAG.",
    "marker": "Clearing this task does not clear the other one.",
}
_SHORTEST_WORD = 4


class Argument(NamedTuple):
    """Where a task names another DAG, or something in it."""

    task: Location
    names: str
    location: Location


def check(file: File) -> Iterator[Note]:
    for task in file.run.tasks:
        for names, keywords in _ARGUMENTS.items():
            for keyword in filter(task.arguments.keywords.__contains__, keywords):
                place = argument_site(task, keyword).location
                yield Note(Argument(task.site.location, names, place))


def check_project(project: Project) -> Iterator[Finding]:
    places = {(each.task, each.names): each.location for _, each in project.notes_as(Argument)}
    dags = project.dags
    by_id: dict[str, list[DagSummary]] = {}
    for dag in dags:
        if dag.dag_id is not None:
            by_id.setdefault(dag.dag_id, []).append(dag)
    patterns = {d.label.replace("…", "*") for d in dags if not d.dag_id and d.label.strip("…_")}
    twins: dict[str, list[str]] = {}
    for dag, link in ((d, link) for d in dags for link in d.links if link.kind in _COSTS):
        target = link.target
        if target in by_id:
            place = places.get((link.location, "task"), link.location)
            yield from _missing_tasks(dag, link, by_id[target], place)
        elif target and not any(fnmatchcase(target, pattern) for pattern in patterns):
            if target not in twins:
                twins[target] = [known for known in by_id if _is_slip(target, known)]
            if meant := next((each for each in twins[target] if each != dag.dag_id), None):
                yield finding(
                    places.get((link.location, "dag"), link.location),
                    f"no DAG is called `{target}`, but one is called `{meant}`",
                    cost=_COSTS[link.kind],
                    help=f"Write `{meant}`, unless `{target}` lives in another repository.",
                    related=[related(by_id[meant][0].location, f"`{meant}` is defined here")],
                    dags=[dag],
                    key=target,
                )


def _missing_tasks(
    dag: DagSummary, link: LinkSummary, others: list[DagSummary], place: Location
) -> Iterator[Finding]:
    if not all(other.complete for other in others):
        return
    tasks = [task.label for other in others for task in other.tasks]
    groups = [group.group_id for other in others for group in other.groups]
    wanted = [("task", name, tasks) for name in link.target_tasks]
    wanted += [("task group", link.target_group, groups)] if link.target_group else []
    for kind, name, known in wanted:
        if name in known:
            continue
        if name in groups:
            help = f"`{name}` is a task group: use `external_task_group_id`."
        elif meant := suggestion(name, known):
            help = f"Did you mean `{meant}`?"
        else:
            help = f"It has {listing(known) or 'none'}."
        yield finding(
            place,
            f"the DAG `{link.target}` has no {kind} `{name}`",
            cost=_COSTS[link.kind],
            help=help,
            related=[related(others[0].location, f"`{link.target}` is defined here")],
            dags=[dag],
            key=f"{link.target} {name}",
        )


def _is_slip(written: str, known: str) -> bool:
    """Whether the ids differ only in case and separators, or by one slip in a longer word."""
    if abs(len(written) - len(known)) > _SHORTEST_WORD:
        return False
    ours, theirs = (re.split(r"[-_. ]+", each.lower()) for each in (written, known))
    if "".join(ours) == "".join(theirs):
        return re.findall(r"\d+", written) == re.findall(r"\d+", known)
    differing = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    a, b = differing[0]
    if max(len(a), len(b)) < _SHORTEST_WORD:
        return False
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    return (a + b).isalpha() and (max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1]))
