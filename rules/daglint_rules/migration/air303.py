"""A call that does not fit the function's signature in Airflow 3.

## Why it matters

The call raises `TypeError`. The check is ruff's, and `# noqa` silences it as well.

## Bad

```python
from airflow.lineage.hook import HookLineageCollector
from airflow.sdk import DAG

asset = HookLineageCollector().create_asset("s3")
dag = DAG("orders", schedule=None)
```

## Good

```python
from airflow.lineage.hook import HookLineageCollector
from airflow.sdk import DAG

asset = HookLineageCollector().create_asset(uri="x://orders")
dag = DAG("orders", schedule=None)
```
"""

from daglint.lint.api import Rule

RULE = Rule(
    "error", airflow3=True, name="AIR303", ruff=("AIR303",), yields_to=("invalid-argument",)
)
