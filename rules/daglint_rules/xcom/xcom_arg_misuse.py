"""A task's result is used as if it were there while the file loads.

## Why it matters

Calling a `@task` function does not run it. The call adds a task and gives an `XComArg`, which
stands for a value that will only exist in a run. Unpacking it, looping over it or calling its
methods stops the file from loading. In a condition it is always true, and it equals no string or
number, so the DAG is built the same way whatever the task returns.

## Bad

```python
from airflow import DAG
from airflow.decorators import task

with DAG("regions", schedule=None):

    @task
    def regions():
        return ["north", "south"]

    @task
    def load(region):
        print(region)

    for region in regions():
        load(region)
```

## Good

```python
from airflow import DAG
from airflow.decorators import task

with DAG("regions", schedule=None):

    @task
    def regions():
        return ["north", "south"]

    @task
    def load(region):
        print(region)

    load.expand(region=regions())
```
"""

from collections.abc import Iterator

from daglint.lint.api import File, Finding, Rule, finding, related
from daglint.model.dags import XComArg
from daglint.model.effects import Use
from daglint_rules.xcom._misuse import is_only_a_result, misuse

RULE = Rule("error", roles=("dag",))


def check(file: File) -> Iterator[Finding]:
    for use in file.run.effects(Use, "parse"):
        result = use.value
        if not isinstance(result, XComArg) or not result.tasks or (found := misuse(use)) is None:
            continue
        # `if previous:` asks whether there is a task, and a guard may be a test of the type.
        task = result.tasks[0]
        doubtful = found.error is None or not set(use.context.guard) <= set(task.born.guard)
        if use.context.handled or (doubtful and not is_only_a_result(use, result)):
            continue
        if found.error is None:
            cost = "The outcome is settled while the file loads, whatever the task returns."
        else:
            certain = file.run.is_certain(use.context)
            cost = f"The file fails to load with {found.error}{'' if certain else ' if this runs'}."
        subject = f"`{task.task_id}`" if task.task_id else "a task"
        yield finding(
            use.site,
            f"the result of {subject} is {found.what} before the task has run",
            cost=cost,
            help=found.advice,
            related=(
                *file.route(use.context, use.site, f"it is {found.what} here"),
                related(task.site, "this adds the task, and does not run it"),
            ),
            dags=[task.dag],
        )
