"""Findings and graphs made by hand, so that formats are tested without the engine."""

from daglint.model.finding import Finding
from daglint.model.place import Location
from daglint.model.summary import DagSummary, TaskSummary
from daglint.report.view import View


def at(line=1, column=1, end_line=None, end_column=None, path="dags/etl.py"):
    return Location(f"/project/{path}", line, column, end_line or line, end_column or column + 1)


def finding(location=None, message="a problem", rule="some-rule", **rest):
    return Finding(location or at(), message, rule=rule, **rest)


def view(text="", files=None, **rest):
    texts = {"dags/etl.py": text, **(files or {})}
    lines = {f"/project/{path}": text.split("\n") for path, text in texts.items()}
    return View(lambda path: lines.get(path, []), "/project", **rest)


def dag(edges="", dag_id="etl", tasks=(), path="dags/etl.py", **rest):
    """`edges` reads like "a>b b>c d". `tasks` are ids or summaries that come first."""
    pairs = [edge.split(">") for edge in edges.split()]
    given = {getattr(each, "label", each): each for each in tasks}
    names = list(dict.fromkeys([*given, *(name for pair in pairs for name in pair)]))
    index = {name: number for number, name in enumerate(names)}
    return DagSummary(
        dag_id,
        dag_id or "…",
        f"/project/{path}",
        at(path=path),
        tuple(given[n] if isinstance(given.get(n), TaskSummary) else task(n) for n in names),
        tuple((index[pair[0]], index[pair[1]]) for pair in pairs if len(pair) == 2),
        **rest,
    )


def task(name, **rest):
    return TaskSummary(name, name, "Op", at(), **rest)
