"""The imports that the snippets of these tests take for granted."""

from textwrap import dedent

IMPORTS = """\
import os, random, time, uuid, pendulum
from datetime import date, datetime, timedelta
from airflow import DAG
from airflow.decorators import dag, task
from airflow.models import Variable
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator
from airflow.sensors.bash import BashSensor
from airflow.utils.task_group import TaskGroup
"""


def source(snippet):
    return IMPORTS + dedent(snippet)
