"""A name that Airflow 3.1 moved.

## Why it matters

The old path is deprecated from that release on. The check is ruff's, and `# noqa` silences it as
well.

## Bad

```python
from airflow.sdk import DAG
from airflow.utils.timezone import datetime

dag = DAG("orders", schedule=None, start_date=datetime(2025, 1, 1))
```

## Good

```python
from airflow.sdk import DAG
from airflow.sdk.timezone import datetime

dag = DAG("orders", schedule=None, start_date=datetime(2025, 1, 1))
```
"""

from daglint.lint.api import Rule

RULE = Rule("warning", default=False, airflow3=True, name="AIR321", ruff=("AIR321",))
