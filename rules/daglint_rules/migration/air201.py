"""A template does nothing but pull another task's result.

## Why it matters

The task's `.output` passes the same value, and also makes the dependency. The check is ruff's, and
`# noqa` silences it as well.

## Bad

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    plan = BashOperator(task_id="plan", bash_command="echo ls")
    plan >> BashOperator(task_id="load", bash_command="{{ ti.xcom_pull(task_ids='plan') }}")
```

## Good

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    plan = BashOperator(task_id="plan", bash_command="echo ls")
    BashOperator(task_id="load", bash_command=plan.output)
```
"""

from daglint.lint.api import Rule

RULE = Rule(
    "warning",
    default=False,
    airflow3=True,
    name="AIR201",
    ruff=("AIR201",),
    yields_to=("unknown-xcom-source", "xcom-pull-not-upstream"),
)
