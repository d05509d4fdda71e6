"""A task leaves `multiple_outputs` to be inferred.

## Why it matters

Airflow decides from the return annotation whether each key becomes an XCom of its own, so an edit
to a type hint can change what other tasks can pull. The check is ruff's, and `# noqa` silences it
as well.

## Bad

```python
from airflow.sdk import DAG, task

with DAG("orders", schedule=None):

    @task
    def count() -> dict[str, int]:
        return {"rows": 1}

    count()
```

## Good

```python
from airflow.sdk import DAG, task

with DAG("orders", schedule=None):

    @task(multiple_outputs=True)
    def count() -> dict[str, int]:
        return {"rows": 1}

    count()
```
"""

from daglint.lint.api import Rule

RULE = Rule("warning", default=False, airflow3=True, name="AIR202", ruff=("AIR202",))
