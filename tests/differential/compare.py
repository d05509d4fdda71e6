"""Puts daglint's view of a project beside real Airflow's."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from daglint.lint import Request, analyse

# Findings of these rules may say that a file will not load.
LOAD_RULES = {
    "dependency-cycle",
    "duplicate-task-id",
    "invalid-argument",
    "invalid-dependency",
    "invalid-id",
    "invalid-schedule",
    "list-to-list-dependency",
    "syntax-error",
    "task-as-callable",
    "unknown-airflow-import",
    "xcom-arg-misuse",
}


@dataclass
class View:
    """What daglint says about one file."""

    dags: list = field(default_factory=list)
    variables: set = field(default_factory=set)
    connections: set = field(default_factory=set)
    load_errors: list = field(default_factory=list)
    any_errors: bool = False


def views(root, version):
    """A View for each file, by its path relative to `root`."""
    result = analyse(
        Request((str(root),), airflow_version=version, jobs=0, cache=False, summaries=True)
    )
    assert not result.errors, result.errors[0].traceback
    found = defaultdict(View)

    def view(path):
        return found[Path(path).relative_to(Path(root).resolve()).as_posix()]

    for file in result.files:
        view(file.path).dags += file.dags
        view(file.path).variables |= {
            use.key for use in file.uses if use.kind == "variable" and use.when == "parse"
        }
        view(file.path).connections |= {use.key for use in file.uses if use.kind == "connection"}
    for finding in result.findings:
        view(finding.location.path).any_errors |= finding.severity == "error"
        if finding.rule in LOAD_RULES:
            for path in {item.location.path for item in (finding, *finding.related)}:
                view(path).load_errors.append(f"{finding.rule}: {finding.message}")
    return found


def graph(summary):
    ids = [task.task_id for task in summary.tasks]
    return set(ids), {(ids[before], ids[after]) for before, after in summary.edges}


def difference(summary, dag):
    """What is in only one of the two graphs; empty where they agree."""
    tasks, edges = graph(summary)
    return sorted(map(str, (tasks ^ set(dag.tasks)) | (edges ^ dag.edges)))
