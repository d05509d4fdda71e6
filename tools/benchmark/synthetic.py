"""A generated project in which small DAG files lean on shared wrappers."""

import random
from pathlib import Path

_SETTINGS = '''\
"""Settings shared by all pipelines."""

from datetime import datetime, timedelta

from airflow.models import Variable

START = datetime(2024, 1, 1)
DEFAULTS = {"owner": "data", "retries": 2, "retry_delay": timedelta(minutes=5)}


def setting(name, default=None):
    return Variable.get(f"platform_{name}", default_var=default)
'''
_OPERATORS = '''\
"""The platform's operators."""

from airflow.models import BaseOperator
from airflow.providers.postgres.hooks.postgres import PostgresHook

from platform_lib.settings import setting


class TableOperator(BaseOperator):
    template_fields = ("query",)

    def __init__(self, table, query, conn_id="warehouse", **kwargs):
        super().__init__(**kwargs)
        self.table, self.query, self.conn_id = table, query, conn_id

    def execute(self, context):
        hook = PostgresHook(postgres_conn_id=self.conn_id)
        self.log.info("loading %s into %s", self.table, setting("schema"))
        hook.run(self.query)
        return hook.get_first(f"SELECT count(*) FROM {self.table}")[0]
'''
_PIPELINE = '''\
"""The wrapper that every DAG file uses."""

from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator
from airflow.utils.task_group import TaskGroup

from platform_lib.operators import TableOperator
from platform_lib.settings import DEFAULTS, START, setting


def notify(context):
    print(setting("channel"), context["ti"].task_id)


class Pipeline:
    def __init__(self, name, schedule, **overrides):
        defaults = {**DEFAULTS, "on_failure_callback": notify, **overrides}
        self.dag = DAG(name, start_date=START, schedule=schedule, default_args=defaults)
        self.last = None

    def _append(self, step):
        if self.last is not None:
            self.last >> step
        self.last = step
        return self

    def shell(self, name, command):
        return self._append(BashOperator(task_id=name, bash_command=command, dag=self.dag))

    def python(self, function, **arguments):
        step = PythonOperator(
            task_id=function.__name__, python_callable=function, op_kwargs=arguments, dag=self.dag
        )
        return self._append(step)

    def tables(self, tables):
        with self.dag, TaskGroup("tables") as group:
            for table, query in tables.items():
                TableOperator(task_id=table, table=table, query=query)
        return self._append(group)
'''
_TEAM = '''\
"""Helpers of team {team}."""

from platform_lib.pipeline import Pipeline


def pipeline(name, schedule="@daily"):
    return Pipeline(f"team{team}_{{name}}", schedule, owner="team{team}")
'''
_DAG_HEAD = '''\
"""An Airflow DAG of team {team}."""

import logging

from platform_lib.settings import setting
from teams.team{team} import pipeline

log = logging.getLogger(__name__)
'''
_FUNCTION = """

def step_{number}(source, threshold, **context):
    rows = [line.split(",") for line in source.splitlines() if line]
    totals = {{}}
    for name, amount in rows:
        totals[name] = totals.get(name, 0) + float(amount)
    flagged = sorted(name for name, total in totals.items() if total > threshold * {factor})
    if not flagged:
        log.info("nothing above %s on %s", threshold, context["ds"])
        return None
    log.warning("%d accounts above the limit of %s", len(flagged), setting("limit_{factor}"))
    return len(flagged)
"""


def write(root: Path, files: int, tables: int = 6, mistakes: float = 0.1) -> None:
    """`files` in all; `tables` tasks in each DAG's group; a share of DAGs with a finding."""
    chance, teams = random.Random(0), max(files // 50, 1)
    sources = {
        "platform_lib/__init__.py": "",
        "platform_lib/settings.py": _SETTINGS,
        "platform_lib/operators.py": _OPERATORS,
        "platform_lib/pipeline.py": _PIPELINE,
        **{f"teams/team{team}.py": _TEAM.format(team=team) for team in range(teams)},
    }
    for number in range(files - len(sources)):
        team = number % teams
        sources[f"team{team}/flow_{number}.py"] = _dag_file(chance, team, number, tables, mistakes)
    (root / "dags").mkdir(parents=True)
    (root / "requirements.txt").write_text("apache-airflow==2.11.2\n", encoding="utf-8")
    for name, text in sources.items():
        (root / "dags" / name).parent.mkdir(exist_ok=True)
        (root / "dags" / name).write_text(text, encoding="utf-8")


def _dag_file(chance: random.Random, team: int, number: int, tables: int, mistakes: float) -> str:
    steps = range(chance.randint(3, 9))
    lines = [_DAG_HEAD.format(team=team)]
    lines += [_FUNCTION.format(number=step, factor=chance.randint(2, 99)) for step in steps]
    lines.append("\n\nTABLES = {\n")
    lines += [
        f'    "table_{each}": "DELETE FROM t{number}_{each} WHERE day = \'{{{{ ds }}}}\'",\n'
        for each in range(tables)
    ]
    region = 'setting("region")' if chance.random() < mistakes else '"eu"'
    lines.append(f'}}\n\nflow = pipeline("flow_{number}", "{number % 60} 3 * * *")\n')
    lines.append(f'flow.shell("fetch", "fetch --region " + {region})\nflow.tables(TABLES)\n')
    lines += [
        f'flow.python(step_{step}, source="{{{{ params.source }}}}", threshold={step})\n'
        for step in steps
    ]
    return "".join([*lines, "dag = flow.dag\n"])
