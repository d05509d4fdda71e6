"""A name that Airflow 3 keeps only for compatibility.

## Why it matters

It works today, and a later release is expected to remove it. The check is ruff's, and `# noqa`
silences it as well.

## Bad

```python
from airflow import DAG

dag = DAG("orders", schedule=None)
```

## Good

```python
from airflow.sdk import DAG

dag = DAG("orders", schedule=None)
```
"""

from daglint.lint.api import Rule

RULE = Rule(
    "warning",
    default=False,
    airflow3=True,
    name="AIR311",
    ruff=("AIR311",),
    yields_to=("invalid-argument",),
)
