"""A branch task that only decides whether to go on.

## Why it matters

A short-circuit task says the same with a boolean, and needs no task ids to be kept in step. The
check is ruff's, and `# noqa` silences it as well.

## Bad

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, task

with DAG("orders", schedule=None):

    @task.branch
    def decide(ds=None):
        if ds.endswith("01"):
            return ["load"]
        return []

    decide() >> BashOperator(task_id="load", bash_command="echo")
```

## Good

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, task

with DAG("orders", schedule=None):

    @task.short_circuit
    def decide(ds=None):
        return ds.endswith("01")

    decide() >> BashOperator(task_id="load", bash_command="echo")
```
"""

from daglint.lint.api import Rule

RULE = Rule("warning", default=False, airflow3=True, name="AIR004", ruff=("AIR004",))
