"""A task pulls from another that need not have run yet.

## Why it matters

A pull adds no edge to the graph. Unless the source is upstream, the scheduler may start both tasks
at once, or the puller first, and the pull gives `None`. It often works in a quiet installation and
fails under load. A task's result inside an f-string is such a pull too.

## Bad

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    start = BashOperator(task_id="start", bash_command="true")
    count = BashOperator(task_id="count", bash_command="echo 42")
    report = BashOperator(task_id="report", bash_command="echo {{ ti.xcom_pull('count') }}")
    start >> count
```

## Good

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    start = BashOperator(task_id="start", bash_command="true")
    count = BashOperator(task_id="count", bash_command="echo 42")
    report = BashOperator(task_id="report", bash_command="echo {{ ti.xcom_pull('count') }}")
    start >> count >> report
```

## Where it is silent

In a DAG whose edges are not all known; for pulls from another DAG or an earlier run; in callbacks,
and in sensors, which may be waiting for that very value; and for a pull in shared code that is
right for some of the tasks that run it.
"""

from collections.abc import Iterator
from functools import partial

from daglint.lint.api import File, Finding, Rule, Veto, finding, related
from daglint.model.dags import Task
from daglint_rules.xcom._pulls import Name, Pull, Verdict, wrong_for_all
from daglint_rules.xcom._reads import all_pulls, tasks_by_id

RULE = Rule("warning", roles=("dag",), yields_to=("unknown-xcom-source",))

Followers = dict[Task, dict[Task, bool]]


def check(file: File) -> Iterator[Finding | Veto]:
    return wrong_for_all(_cases(file))


def _cases(file: File) -> Iterator[tuple[Pull, Name, Verdict]]:
    pulls = all_pulls(file)
    index = tasks_by_id(file) if pulls else {}
    followers: Followers = {}
    for pull in pulls:
        task, dag = pull.task, pull.task.dag
        waits = pull.kind == "body" and task.is_a("BaseSensorOperator")
        if pull.kind == "argument" or pull.other_dag or pull.other_run or dag is None:
            continue
        for name in pull.ids or ():
            sources = index.get((dag, name.text), [])
            if not sources and dag.complete and name.text:
                continue
            excused = waits or pull.kind == "callback" or not dag.complete or not sources
            fine = excused or any(_follows(task, each, followers) for each in sources)
            yield pull, name, fine or partial(_report, pull, name, sources[0], followers)


def _follows(task: Task, source: Task, followers: Followers) -> bool:
    """Whether the task is the source or comes after it. Earlier answers cut the search short."""
    known = followers.setdefault(source, {source: True})
    pending, seen = [task], {task}
    for current in pending:  # grows
        if known.get(current):
            known[task] = True
            return True
        if current not in known:
            pending += [before for before in current.upstream if before not in seen]
            seen.update(current.upstream)
    known.update(dict.fromkeys(seen, False))
    return False


def _report(pull: Pull, name: Name, source: Task, followers: Followers) -> Finding:
    puller = pull.task.task_id
    if _follows(source, pull.task, followers):
        relation, cost = "runs after it", "The value is not there yet, so the pull gives `None`."
        advice = "Turn the order of the two tasks round, or pull from an earlier one."
    else:
        relation, cost = (
            "is not upstream of it",
            "The pull gives `None` unless that task ran first.",
        )
        advice = f"Make `{puller}` depend on `{name.text}`, with `>>` or by passing its result."
    if pull.kind == "format":
        advice += " A result inside a string adds no edge."
    return finding(
        pull.locate(name),
        f"`{puller}` pulls from `{name.text}`, which {relation}",
        cost=cost,
        help=advice,
        related=(*pull.route(), related(source.site, "the task pulled from")),
        dags=[pull.task.dag],
    )
