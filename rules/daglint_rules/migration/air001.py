"""A task's variable is named differently from its `task_id`.

## Why it matters

Logs and the UI show the id, while the code shows the variable. With one name, a search finds both.
The check is ruff's, and `# noqa` silences it as well.

## Bad

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    step = BashOperator(task_id="load", bash_command="echo")
```

## Good

```python
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule=None):
    load = BashOperator(task_id="load", bash_command="echo")
```
"""

from daglint.lint.api import Rule

RULE = Rule("warning", default=False, airflow3=True, name="AIR001", ruff=("AIR001",))
