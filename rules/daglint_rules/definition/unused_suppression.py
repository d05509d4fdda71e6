"""A suppression comment that hides nothing, or names no rule.

## Why it matters

A stale comment will hide the next real mistake on its line, and a misspelt one hides nothing at
all. A name is called unused only if its rule ran in full: not where the rule is deselected, is for
another Airflow version, or was cut short by a syntax error or a limit.

## Bad

```python
from airflow import DAG

dag = DAG("orders", schedule=None)  # daglint: ignore[syntax-error]
```

```python
from airflow import DAG

dag = DAG("orders", schedule=None)  # daglint: ignore[top-level-varaible]
```

## Good

```python
from airflow import DAG

dag = DAG("orders", schedule=None)
```
"""

from collections.abc import Iterator, Sequence

from daglint.lint.api import Finding, IdleSuppression, Rule, finding

RULE = Rule("warning")


def check_suppressions(idle: Sequence[IdleSuppression]) -> Iterator[Finding]:
    for comment in idle:
        if comment.known:
            yield finding(
                comment.location,
                f"the suppression of `{comment.name}` hides nothing",
                cost="It will hide the next such mistake made here.",
                help="Remove the name, or the comment if it has no other.",
            )
        elif comment.name:
            yield finding(
                comment.location,
                f"there is no rule called `{comment.name}`",
                cost="The comment does not hide what it was meant to.",
                help=f"Did you mean `{comment.nearest}`?"
                if comment.nearest
                else "`daglint rule` lists the rules.",
            )
        else:
            yield finding(
                comment.location,
                "the suppression names no rule",
                cost="It hides nothing.",
                help="Name the rules in brackets: `# daglint: ignore[top-level-variable]`.",
            )
