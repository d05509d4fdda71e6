"""Wraps a few lines into a DAG file that loads on Airflow 2 and 3."""

from textwrap import dedent, indent

HEADER = """\
import sys
from datetime import datetime, timedelta
from airflow import DAG
from airflow.decorators import task, task_group
from airflow.models import Variable
from airflow.models.baseoperator import chain, chain_linear, cross_downstream
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import BranchPythonOperator
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sensors.external_task import ExternalTaskSensor
from airflow.utils.edgemodifier import Label
from airflow.utils.task_group import TaskGroup

def op(name, **more):
    return EmptyOperator(task_id=name, **more)

"""


def dag(body, name="example", schedule=None, tasks="abcde"):
    """A `with DAG` block in which each letter of `tasks` names a task."""
    made = "".join(f"{letter} = op({letter!r})\n" for letter in tasks)
    opening = (
        f"with DAG({name!r}, schedule={schedule!r}, start_date=datetime(2024, 1, 1)) as dag:\n"
    )
    return opening + indent(made + dedent(body).strip("\n"), "    ") + "\n"


def program(body, **options):
    return HEADER + dag(body, **options)
