"""A DAG or task argument changes each time the file loads.

## Why it matters

Airflow 3 stores a new version of the DAG whenever its serialized form differs. `unstable-value`
finds the same, also through names and `default_args`. The check is ruff's, and `# noqa` silences it
as well.

## Bad

```python
from datetime import datetime

from airflow.sdk import DAG

dag = DAG("orders", schedule=None, start_date=datetime.now())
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
    "warning",
    default=False,
    airflow3=True,
    name="AIR304",
    ruff=("AIR304",),
    yields_to=("unstable-value",),
)
