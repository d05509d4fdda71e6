"""A Variable's text is used as if it were a dict.

## Why it matters

A Variable is a string, even when it holds JSON. `config["bucket"]` and `config.get("bucket")` raise
on a string, and `var.value.config.bucket` is undefined. Read it with `deserialize_json=True`, or
with `var.json` in a template. The fix is unsafe, since other code may want the text.

## Bad

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="ls {{ var.value.config.bucket }}")
```

## Good

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    BashOperator(task_id="load", bash_command="ls {{ var.json.config.bucket }}")
```
"""

from collections.abc import Iterator

import libcst as cst

from daglint.lint.api import Edit, File, Finding, Fix, Rule, finding, related
from daglint.model.effects import Lookup, Use
from daglint.model.place import Span
from daglint.model.queries import options, sketch
from daglint.model.values import Text
from daglint_rules.variables._values import reads, template_reads

RULE = Rule("error")

_DICT_METHODS = ("get", "items", "keys", "values", "pop", "setdefault", "update")
_SORTS_OUT = ("isinstance", "hasattr", "type", "loads", "literal_eval", "eval", "safe_load")


def check(file: File) -> Iterator[Finding]:
    yield from _in_python(file)
    for template, read in template_reads(file, json=False):
        access = read.rest[0]
        is_text_member = isinstance(access.key, str) and hasattr(str, access.key)
        if isinstance(access.key, str) and not is_text_member and not read.reference.conditional:
            yield finding(
                template.locate(Span(read.span.start, access.end)),
                f"`var.value` gives the text of `{read.key or '…'}`, which has no `{access.key}`",
                cost="The task fails when the template is rendered.",
                help="Use `var.json`. For a key with a dot in it, write `var.value['a.b']`.",
                dags=template.dags,
            )


def _in_python(file: File) -> Iterator[Finding]:
    lookups = reads(file, json=False)
    uses = [use for use in file.run.effects(Use) if use.value in lookups] if lookups else []
    # After `if isinstance(value, str): value = json.loads(value)`, only the parsed value is left.
    sorted_out = {
        use.value
        for use in uses
        if use.how == "argument" and use.detail.rpartition(".")[2] in _SORTS_OUT
    }
    for use in uses:
        if _treats_as_dict(use) and use.value not in sorted_out:
            yield _finding(file, lookups[use.value], use)


def _treats_as_dict(use: Use) -> bool:
    if use.how == "index":
        return use.key is not None and all(isinstance(key, Text) for key in options(use.key))
    return use.how == "attribute" and use.detail in _DICT_METHODS


def _finding(file: File, lookup: Lookup, use: Use) -> Finding:
    # A wrapper serves other keys too, so the change belongs to its caller.
    steps = [step for step in lookup.context.stack if step not in use.context.stack]
    arguments = getattr(lookup.site.node, "args", ())
    is_direct = not steps or any(lookup.key and a.value is lookup.key.site.node for a in arguments)
    return finding(
        lookup.site if is_direct else steps[0].site,
        f"the Variable `{sketch(lookup.key) if lookup.key else '…'}` is text, not a dict",
        cost="That raises whenever the Variable is set.",
        help="Read it with `deserialize_json=True`.",
        related=[related(use.site, "it is used as a dict here", harm=True)],
        fixes=_fixes(file, lookup) if is_direct else (),
    )


def _fixes(file: File, lookup: Lookup) -> list[Fix]:
    call, given = lookup.site.node, lookup.value.arguments
    document = file.workspace.document(lookup.site.file.path)
    if not isinstance(call, cst.Call) or document is not lookup.site.file or not document.exact:
        return []
    # A default is never decoded, so one that is a string would still fail.
    if isinstance(lookup.default, Text) or given.get("deserialize_json", 2) or not call.args:
        return []
    end = document.outer_span(call.args[-1].value).end
    edit = Edit(document.path, end, end, ", deserialize_json=True")
    return [Fix("Read it as JSON", "unsafe", (edit,), "Other uses no longer get the text.")]
