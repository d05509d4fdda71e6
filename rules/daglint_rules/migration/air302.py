"""A name that Airflow 3 moved to a provider.

## Why it matters

The old import path is gone, so the file fails to load. The check is ruff's, and `# noqa` silences
it as well.

## Bad

```python
from airflow.operators.bash_operator import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="echo")
```

## Good

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="echo")
```
"""

from daglint.lint.api import Rule

RULE = Rule(
    "error", airflow3=True, name="AIR302", ruff=("AIR302",), yields_to=("unknown-airflow-import",)
)
