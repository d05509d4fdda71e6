"""A name that moved to a provider, imported by its old path.

## Why it matters

Airflow 3 still forwards the old path, and a later release is expected to drop it. The check is
ruff's, and `# noqa` silences it as well.

## Bad

```python
from airflow.operators.bash import BashOperator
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

RULE = Rule("warning", default=False, airflow3=True, name="AIR312", ruff=("AIR312",))
