"""A name or argument that Airflow 3 removed.

## Why it matters

The file fails to load, or the task fails once it reaches the name. The check is ruff's, and `#
noqa` silences it as well.

## Bad

```python
from airflow.sdk import DAG
from airflow.utils.dates import days_ago

dag = DAG("orders", schedule=None, start_date=days_ago(1))
```

## Good

```python
from datetime import datetime

from airflow.sdk import DAG

dag = DAG("orders", schedule=None, start_date=datetime(2025, 1, 1))
```
"""

from daglint.lint.api import Rule

RULE = Rule(
    "error",
    airflow3=True,
    name="AIR301",
    ruff=("AIR301",),
    yields_to=(
        "invalid-argument",
        "unknown-airflow-import",
        "undefined-template-name",
        "database-access-in-task",
    ),
)
