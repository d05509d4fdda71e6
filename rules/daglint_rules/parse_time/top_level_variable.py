"""A Variable is read or written while the file loads.

## Why it matters

Airflow loads a DAG file every 30 seconds or so, and once more for each task that it runs. Each load
repeats the query to the database or the secrets backend, and a missing Variable takes every DAG in
the file away. A template, or a read inside the task, costs one query when the task runs.

Any route counts: a helper function, an imported module, a constructor, a parameter's default.

## Bad

```python
from airflow import DAG
from airflow.models import Variable
from airflow.operators.bash import BashOperator

with DAG("export", schedule=None):
    BashOperator(task_id="list", bash_command=f"ls {Variable.get('export_folder')}")
```

## Good

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("export", schedule=None):
    BashOperator(task_id="list", bash_command="ls {{ var.value.export_folder }}")
```

## Fixes

The read becomes a template where every use of the value is a template field. One that only tasks
use moves into them, which is an unsafe fix. Otherwise the finding shows the use that needs the
value while loading.
"""

from collections.abc import Iterator
from typing import Literal

from daglint.fix.jinja import variable_template
from daglint.lint.api import File, Finding, Note, Rule, Veto
from daglint.model.effects import Lookup
from daglint.model.queries import sketch, text_of
from daglint_rules.parse_time._lookups import Case, confirm_fixes, guard_shared_code, report

RULE = Rule("warning")

check_project = confirm_fixes


def check(file: File) -> Iterator[Finding | Note | Veto]:
    lookups = [each for each in file.run.effects(Lookup, "parse") if each.kind == "variable"]
    yield from report(
        file,
        lookups,
        _describe,
        cost="Every load of the file repeats the query, and fails if the query does.",
        harm="the Variable is looked up here",
    )
    yield from guard_shared_code(file, "variable")


def _describe(case: Case) -> tuple[str, str]:
    lookups = case.lookups
    keys = list(dict.fromkeys(sketch(each.key) if each.key else "…" for each in lookups))
    writes = any(each.action != "get" for each in lookups)
    if len(keys) > 1:
        subject = f"{len(keys)} Variables are"
    else:
        subject = "a Variable is" if keys == ["…"] else f"Variable `{keys[0]}` is"
    message = f"{subject} {'written' if writes else 'read'} while the file loads"
    if writes:
        return message, "Write it in a task, or once with `airflow variables set`."
    form: Literal["value", "json"] = "json" if lookups[0].json else "value"
    template = variable_template(text_of(lookups[0].key) or "key", form=form)
    return (
        message,
        f"Read it inside a task, or as `{template or '{{ var.value.key }}'}` in a template field.",
    )
