"""A connection is used and not declared.

## Why it matters

A task whose connection is missing fails when it first runs, long after the DAG was deployed.

The rule speaks only where a file named in `variable-sources` declares connections. It leaves alone
an operator's default id, and the ids that need no login: `aws_default`, `kubernetes_default`,
`google_cloud_default` and `fs_default`.

## Bad

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="ping {{ conn.dwh.host }}")
```

```yaml file=daglint.yaml
variable-sources: [.env]
```

```text file=.env
AIRFLOW_CONN_WAREHOUSE=postgres://db/orders
```

## Good

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="ping {{ conn.warehouse.host }}")
```

```yaml file=daglint.yaml
variable-sources: [.env]
```

```text file=.env
AIRFLOW_CONN_WAREHOUSE=postgres://db/orders
```
"""

from collections.abc import Iterator
from functools import cache

from daglint.lint.api import Finding, Project, Rule
from daglint_rules.variables._sources import advice, at_use, undefined

RULE = Rule("warning")

# Managed Airflow and `airflow connections create-default-connections` provide these, ready to use.
_PROVIDED = ("google_cloud_default", "fs_default")


def check_project(project: Project) -> Iterator[Finding]:
    has_any = cache(lambda declared: declared.declares_connections)
    for use, key, declared in undefined(project, "connection"):
        if has_any(declared) and not use.implied and key not in _PROVIDED:
            yield at_use(
                use,
                f"no source declares the connection `{key}`",
                f"{'The file fails to load' if use.when == 'parse' else 'The task fails'} "
                "unless someone has added it by hand.",
                advice(declared, "connection", key, "declare it in a file of `variable-sources`."),
            )
