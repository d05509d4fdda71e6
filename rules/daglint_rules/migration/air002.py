"""A DAG has no `schedule` argument.

## Why it matters

Without one, Airflow 2 runs a DAG daily and Airflow 3 runs it only on request. The check is ruff's,
and `# noqa` silences it as well.

## Bad

```python
from airflow.sdk import DAG

dag = DAG("orders")
```

## Good

```python
from airflow.sdk import DAG

dag = DAG("orders", schedule=None)
```
"""

from daglint.lint.api import Rule

RULE = Rule("warning", default=False, airflow3=True, name="AIR002", ruff=("AIR002",))
