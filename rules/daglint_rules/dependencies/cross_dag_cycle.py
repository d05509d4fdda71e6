"""Tasks in different DAGs wait for each other in the same run.

## Why it matters

Airflow looks for cycles only inside one DAG. Across DAGs the files load, and each task waits for
the other until one times out. The waits are those of `ExternalTaskSensor`, and of
`TriggerDagRunOperator` with `wait_for_completion=True`.

Waiting for an earlier run is no cycle. The rule is silent where `execution_delta` leads to another
run, where there is an `execution_date_fn`, where the schedules differ, and where a branch may skip
the waiting task.

## Bad

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator
from airflow.sensors.external_task import ExternalTaskSensor

with DAG("orders", schedule=None):
    wait = ExternalTaskSensor(task_id="wait", external_dag_id="stock", external_task_id="load")
    wait >> EmptyOperator(task_id="load")

with DAG("stock", schedule=None):
    wait = ExternalTaskSensor(task_id="wait", external_dag_id="orders", external_task_id="load")
    wait >> EmptyOperator(task_id="load")
```

## Good

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator
from airflow.sensors.external_task import ExternalTaskSensor

with DAG("orders", schedule=None):
    wait = ExternalTaskSensor(task_id="wait", external_dag_id="stock", external_task_id="load")
    wait >> EmptyOperator(task_id="load")

with DAG("stock", schedule=None):
    wait = ExternalTaskSensor(task_id="wait", external_dag_id="orders", external_task_id="load")
    EmptyOperator(task_id="load") >> wait
```
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from daglint.lint.api import File, Finding, Note, Project, Rule, finding, related
from daglint_rules.dependencies._graph import cycles
from daglint_rules.dependencies._waits import END, Wait, Waiter, waiters

RULE = Rule("warning", roles=("dag",))

Node = tuple[str, str]  # a DAG's id, and a task's or `END`
Links = dict[tuple[Node, Node], Wait]


def check(file: File) -> Iterator[Note]:
    return map(Note, waiters(file))


def check_project(project: Project) -> Iterator[Finding]:
    deployments: dict[str | None, list[Waiter]] = defaultdict(list)
    for path, waiter in project.notes_as(Waiter):
        deployments[project.workspace.dag_folder_of(path)].append(waiter)
    for found in deployments.values():
        counts = Counter(each.dag_id for each in found)
        dags = {each.dag_id: each for each in found if counts[each.dag_id] == 1}
        for links in _coinciding(dags):
            yield from _deadlocks(dags, links)


def _coinciding(dags: dict[str, Waiter]) -> list[Links]:
    """Sets of waits such that any cycle within one set comes back to the run where it began."""
    sets: dict[object, Links] = defaultdict(dict)
    driven = {(w.dag_id, d.dag_id) for d in dags.values() for w in d.waits if w.triggers}
    for dag in dags.values():
        for wait in dag.waits:
            if (other := dags.get(wait.dag_id)) is None:
                continue
            awaited = wait.task_ids or [END]
            if wait.group_id is not None:
                awaited = [each for each in other.task_ids if each.startswith(f"{wait.group_id}.")]
            links = {((dag.dag_id, wait.task_id), (other.dag_id, each)): wait for each in awaited}
            is_in_step = dag.schedule is not None and dag.schedule == other.schedule
            if wait.triggers:
                sets["triggers"] |= links
            if wait.delta == 0:
                if wait.triggers or is_in_step or (dag.dag_id, other.dag_id) in driven:
                    sets["same date"] |= links
            elif wait.delta is not None and dag is not other:
                # Two DAGs whose offsets cancel out.
                low, high = sorted((dag.dag_id, other.dag_id))
                sets[low, high, wait.delta if dag.dag_id == low else -wait.delta] |= links
    return list(sets.values())


def _deadlocks(dags: dict[str, Waiter], links: Links) -> Iterator[Finding]:
    waits_for: dict[Node, list[Node]] = defaultdict(list)
    for waiting, awaited in links:
        waits_for[waiting].append(awaited)
    for dag_id in dict.fromkeys(awaited[0] for _, awaited in links):
        for before, after in dags[dag_id].edges:
            waits_for[dag_id, after].append((dag_id, before))
    rank = {link: position for position, link in enumerate(links)}
    for cycle in cycles(waits_for, lambda edge: -rank.get(edge, len(rank))):
        steps = [edge for edge in (cycle[-1], *cycle[:-1]) if edge in links]
        if not steps:
            continue
        said = [f"{_name(waiting)} waits for {_name(awaited)}" for waiting, awaited in steps]
        involved = tuple(sorted({waiting[0] for waiting, _ in steps}))
        found = finding(
            links[steps[0]].location,
            f"these waits form a cycle: {', and '.join(said)}",
            cost="None of them can end, so the runs hang until a task times out.",
            help="Remove one wait, move it after the task that the other DAG needs, "
            "or point it at an earlier run with `execution_delta`.",
            related=[related(links[e].location, text) for e, text in zip(steps, said, strict=True)],
        )
        yield replace(found, dag_ids=involved)


def _name(node: Node) -> str:
    return f"all of `{node[0]}`" if node[1] == END else f"`{node[0]}.{node[1]}`"
