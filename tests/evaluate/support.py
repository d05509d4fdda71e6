"""Evaluates a snippet, or a small project, in this process."""

from textwrap import dedent

from daglint.evaluate import Evaluator
from daglint.lint.manual import MAIN_FILE
from daglint.model.queries import NotKnownError, options, plain
from daglint.project import open_workspace
from tests.rules.support import write_project

UNKNOWN = "<unknown>"
PRELUDE = """
import os
from airflow import DAG
from airflow.decorators import dag, task, task_group
from airflow.models import Variable
from airflow.models.baseoperator import BaseOperator, chain
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator
from airflow.utils.task_group import TaskGroup
"""


def evaluator_for(files, version="2.11"):
    root = write_project(files)
    return Evaluator(open_workspace([str(root)], airflow_version=version)), root


def evaluate(files, version="2.11"):
    evaluator, root = evaluator_for(files, version)
    return evaluator.run((root / MAIN_FILE).as_posix(), "dag")


def with_prelude(source, version="2.11", **others):
    """Evaluate a snippet that takes the usual imports for granted. `others` are sibling modules."""
    siblings = {
        f"dags/{name}.py": "from prelude import *\n" + _flush(text) for name, text in others.items()
    }
    main = "from prelude import *\n" + _flush(source)
    return evaluate({"dags/prelude.py": PRELUDE, MAIN_FILE: main, **siblings}, version)


def _flush(text):
    return dedent(text).removeprefix("\n")


def possible(value):
    """Each thing that a value may be, as plain data or UNKNOWN."""
    found = []
    for option in options(value):
        try:
            found.append(plain(option))
        except NotKnownError:
            found.append(UNKNOWN)
    return found


def result(run):
    return possible(run.module.scope.names["result"])


def edges(dag):
    return {(task.task_id, after.task_id) for task in dag.tasks for after in task.downstream}


def ids(dag):
    return [task.task_id for task in dag.tasks]
