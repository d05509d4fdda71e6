"""Correct code that resembles a mistake."""

from tests.rules.support import check

HEAD = """
from datetime import datetime
from airflow import DAG
from airflow.models import BaseOperator, Variable
from airflow.operators.bash import BashOperator
"""


def test_a_loop_of_unknown_length_may_run_once():
    source = """
with DAG("d"):
    [BashOperator(task_id="get", bash_command=n) for n in Variable.get("v", deserialize_json=True)]
"""
    assert check("duplicate-task-id", HEAD + source).findings == []


def test_a_template_may_arrive_with_a_submodule_or_a_build():
    source = """
with DAG("d"):
    BashOperator(task_id="a", bash_command="team/a.sh")
    BashOperator(task_id="b", bash_command="built/b.sh")
    BashOperator(task_id="c", bash_command="present/c.sh")  # expect: template-file-not-found
"""
    files = {
        ".gitmodules": "[submodule]\n\tpath = dags/team\n[submodule]\n\tpath = dags/present\n",
        ".gitignore": "built/\n",
        "dags/present/other.sh": "",
        "dags/example.py": HEAD + source,
    }
    assert len(check("template-file-not-found", files).findings) == 1


def test_an_operator_may_only_lend_a_callback():
    source = """
class Notifier(BaseOperator):
    def notify(self, context): ...
dag = DAG("d", default_args={"on_failure_callback": Notifier(task_id="n").notify})
BashOperator(task_id="lost", bash_command="x")  # expect: task-without-dag
"""
    assert len(check("task-without-dag", HEAD + source).findings) == 1


def test_a_macro_may_hold_the_time():
    source = 'dag = DAG("d", user_defined_macros={"now": datetime.now()})\n'
    assert check("unstable-value", HEAD + source).findings == []
