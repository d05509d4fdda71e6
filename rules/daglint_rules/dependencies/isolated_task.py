"""A task has no edges in a DAG that has some.

## Why it matters

Such a task starts as soon as the run does, and nothing waits for it. That is sometimes meant, but
often the task was left out of a `>>` line.

## Bad

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator

with DAG("orders", schedule=None):
    extract = EmptyOperator(task_id="extract")
    clean = EmptyOperator(task_id="clean")
    load = EmptyOperator(task_id="load")
    extract >> load
```

## Good

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator

with DAG("orders", schedule=None):
    extract = EmptyOperator(task_id="extract")
    clean = EmptyOperator(task_id="clean")
    load = EmptyOperator(task_id="load")
    extract >> clean >> load
```
"""

from collections.abc import Iterator

from daglint.lint.api import File, Finding, Rule, finding
from daglint_rules.dependencies._tasks import complete_dags, creation_site, name_of

RULE = Rule("warning", default=False, roles=("dag",))


def check(file: File) -> Iterator[Finding]:
    for dag in complete_dags(file.run):
        alone = [task for task in dag.tasks if not task.upstream and not task.downstream]
        for task in alone if len(alone) < len(dag.tasks) else ():
            yield finding(
                creation_site(task),
                f"`{name_of(task)}` has no upstream or downstream task",
                cost="It starts as soon as the run does, and nothing waits for it.",
                help="Connect it with `>>`, or remove it if it is no longer needed.",
                related=file.route(task.born, task.site, "the task is made here"),
                dags=[dag],
            )
