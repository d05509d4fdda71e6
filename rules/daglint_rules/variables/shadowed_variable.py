"""An environment variable overrides a Variable of an import file.

## Why it matters

Airflow asks the environment before its database. The imported value shows in the UI, where it can
be edited, but no DAG ever gets it. Both files must be named in `variable-sources`.

## Bad

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="ls {{ var.value.bucket }}")
```

```yaml file=daglint.yaml
variable-sources: [variables.json, .env]
```

```json file=variables.json
{"bucket": "raw"}
```

```text file=.env
AIRFLOW_VAR_BUCKET=staging
```

## Good

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="ls {{ var.value.bucket }}")
```

```yaml file=daglint.yaml
variable-sources: [variables.json, .env]
```

```json file=variables.json
{"bucket": "raw"}
```

```text file=.env
AIRFLOW_VAR_REGION=eu
```
"""

from collections.abc import Iterator

from daglint.lint.api import Finding, Project, Rule, finding, related
from daglint_rules.variables._sources import sources_by_file

RULE = Rule("warning")


def check_project(project: Project) -> Iterator[Finding]:
    for declared in dict.fromkeys(sources_by_file(project).values()):
        for hidden, winner in declared.shadowed("variable"):
            yield finding(
                hidden.location,
                f"`{winner.name}` overrides the Variable `{hidden.key}`",
                cost="DAGs never get this value, and changing it here or in the UI does nothing.",
                help="Declare it in one of the two places.",
                related=[related(winner.location, "the environment is asked first")],
            )
