"""A task's function reads a variable that a loop went on to rebind.

## Why it matters

The function runs after the whole file has loaded, so the task of every pass sees the value of the
last one. All of them do the same work, and succeed.

## Bad

```python
from airflow import DAG
from airflow.decorators import task

with DAG("orders", schedule=None):
    for table in ["orders", "refunds"]:

        @task(task_id=f"load_{table}")
        def load():
            return table

        load()
```

## Good

```python
from airflow import DAG
from airflow.decorators import task

with DAG("orders", schedule=None):
    for table in ["orders", "refunds"]:

        @task(task_id=f"load_{table}")
        def load(table):
            return table

        load(table)
```
"""

from collections.abc import Iterator

from daglint.lint.api import File, Finding, Rule, finding, related
from daglint.model.dags import Built, Task, XComArg
from daglint.model.effects import LoopVariableRead
from daglint.model.objects import Instance
from daglint.model.place import Site
from daglint.model.queries import ingredients, walk
from daglint.model.values import Const, Either, Text, Unknown, Value

RULE = Rule("warning")

_DEEPEST = 6


def check(file: File) -> Iterator[Finding]:
    reported: set[tuple[Site, object]] = set()
    for task in file.run.tasks:
        for body in (*task.bodies, *task.callbacks) if task.loop_values else ():
            seen = set()
            for read in body.of(LoopVariableRead):
                variable = (read.scope, read.name)
                then = task.loop_values.get(variable)
                if then is None or variable in seen:
                    continue
                seen.add(variable)  # one change mends every read in the function
                if (read.site, task.dag) not in reported and _has_moved(task, then, read.value):
                    reported.add((read.site, task.dag))
                    yield finding(
                        read.site,
                        f"`{read.name}` is read when the task runs, after the loop has ended",
                        cost="The task of every pass gets the value of the last one.",
                        help=f"Pass `{read.name}` to the function: in its call, or in `op_kwargs`.",
                        related=[related(task.site, "the task is created in the loop here")],
                        dags=[task.dag],
                    )


def _has_moved(task: Task, then: Value, now: Value) -> bool:
    # A loop over unknown data is run once, but its element stands for many.
    loops = {choice.site for choice, _ in task.born.guard if choice.kind == "loop"}
    if loops and any(isinstance(each, Unknown) and each.op == "element" for each in walk(then)):
        return any(isinstance(each, Unknown) and each.site in loops for each in walk(then))
    return _differ(then, now, _DEEPEST)


def _differ(then: Value, now: Value, depth: int) -> bool:
    """Whether the values are known to differ, as opposed to being made twice in the same way."""
    if then is now or not depth or isinstance(then, Either) or isinstance(now, Either):
        return False
    match then, now:
        case Const(), Const():
            return then.value != now.value
        case Text(text=str()), Text(text=str()):
            return then.text != now.text
        case XComArg(), XComArg():
            return then.tasks != now.tasks
        case Built() | Instance(native=Built()), _:
            return True
    before, after = list(ingredients(then)), list(ingredients(now))
    if then.site != now.site and not before and not after:
        return not isinstance(then, Unknown) or then.name != getattr(now, "name", None)
    return len(before) != len(after) or any(
        _differ(*pair, depth - 1) for pair in zip(before, after, strict=True)
    )
