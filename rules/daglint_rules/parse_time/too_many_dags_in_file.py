"""One file builds more DAGs than Airflow parses comfortably.

## Why it matters

Airflow parses a file in one process, under one timeout, and again before every task of each of its
DAGs. One error removes all of them. `max-dags` sets the limit, 50 by default.

## Bad

```python
from airflow import DAG

for number in range(60):
    globals()[f"shop_{number}"] = DAG(f"shop_{number}", schedule=None)
```

## Good

```python
from airflow import DAG

for number in range(6):
    globals()[f"shop_{number}"] = DAG(f"shop_{number}", schedule=None)
```
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from daglint.lint.api import File, Finding, Rule, finding
from daglint.model.context import exclusive
from daglint.model.dags import Dag


@dataclass(frozen=True)
class Options:
    max_dags: int = 50


RULE = Rule("warning", options=Options, roles=("dag",))


def check(file: File[Options]) -> Iterator[Finding]:
    dags = [dag for dag in file.run.dags if dag.registered is not False]
    if not dags:
        return
    # Of the branches of an unknown condition only one is taken.
    last = dags[-1]
    count = sum(_copies(dag) for dag in dags if not exclusive(dag.born.guard, last.born.guard))
    if count > file.options.max_dags:
        steps = file.run.path(last.born)
        yield finding(
            steps[0].site if steps else last.site,
            f"this file builds {count} DAGs; the limit is {file.options.max_dags}",
            cost="Every parse, and the start of every task, builds all of them.",
            help="Split the file, or write one file for each DAG with `daglint generate`.",
        )


def _copies(dag: Dag) -> int:
    """How many DAGs this one stands for, in loops that were too long to unroll."""
    if any(choice.kind != "loop" for choice, _ in dag.born.guard):
        return 1
    return prod(choice.count or 1 for choice, _ in dag.born.guard)
