"""A task retries more often than the team allows.

## Why it matters

A task that keeps retrying hides an outage for hours. `max-retries` sets the limit.

## Bad

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator

with DAG("orders", schedule=None, default_args={"retries": 20}):
    EmptyOperator(task_id="load")
```

## Good

```python
from airflow import DAG
from airflow.operators.empty import EmptyOperator

with DAG("orders", schedule=None, default_args={"retries": 2}):
    EmptyOperator(task_id="load")
```
"""

from collections.abc import Iterator
from dataclasses import dataclass

from daglint.lint.api import File, Finding, Rule, finding
from daglint.model.values import Const


@dataclass(frozen=True)
class Options:
    max_retries: int = 5


RULE = Rule("warning", options=Options)


def check(file: File[Options]) -> Iterator[Finding]:
    limit = file.options.max_retries
    for task in file.run.tasks:
        match task.get("retries"):
            case Const(site=site, value=int(retries)) if retries > limit:
                yield finding(
                    site,
                    f"{retries} retries is more than the limit of {limit}",
                    cost="A failure goes unnoticed until the last retry.",
                    help=f"Use `retries={limit}` or fewer.",
                    dags=[task.dag],
                )
