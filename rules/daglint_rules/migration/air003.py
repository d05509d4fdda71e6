"""`Variable.get` is called outside a task.

## Why it matters

The lookup may run each time the file loads. Ruff judges by where the call is written; `top-level-
variable` follows what loading really reaches. The check is ruff's, and `# noqa` silences it as
well.

## Bad

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Variable

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command=Variable.get("command"))
```

## Good

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="{{ var.value.command }}")
```
"""

from daglint.lint.api import Rule

RULE = Rule(
    "warning",
    default=False,
    airflow3=True,
    name="AIR003",
    ruff=("AIR003",),
    yields_to=("top-level-variable",),
)
