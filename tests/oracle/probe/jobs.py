"""The questions that the probe answers. Each runs in a fork, so it may change anything."""

import contextlib
import functools
import io
import os
import sys
from pathlib import Path

import pendulum
from airflow import settings

from .database import store
from .installed import api
from .parsing import describe_file, parse
from .rendering import render_dag
from .running import run_dag

LOGICAL_DATE = "2025-06-15T00:00:00+00:00"

WARM_UP = """
from datetime import datetime
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator

with DAG("warm_up", schedule="@daily", start_date=datetime(2025, 1, 1)):
    BashOperator(task_id="a", bash_command="{{ ds }} {{ var.value.get('k', '') }}")
    task(task_id="b")(lambda: 1)()
"""


def answer(job):
    os.environ.update(job["env"] or {})
    if "folder" in job:
        enter_project(job)
    actions = {"discover": discover, "load": load, "render": render, "run": run, "python": python}
    return actions[job["action"]](job)


@functools.cache
def warm_up(action):
    """Fill Airflow's lazy caches in the parent, so that no fork pays for them."""
    if action == "run":
        api.prepare_to_run()
    elif action in ("load", "render"):
        path = Path("warm_up.py").resolve()
        path.write_text(WARM_UP)
        job = {"path": str(path), "folder": str(path.parent)}
        key = f"warm_up_{action}"
        job |= {"variables": {key: ""}, "connections": {key: {}}}
        with api.processor_services(job):
            parsed = parse(job)
            assert parsed.error is None, parsed.error
            render_dag(parsed.dags[0], pendulum.now("UTC"), {})


def enter_project(job):
    folder, plugins = job["folder"], job["plugins"]
    settings.DAGS_FOLDER = os.environ["AIRFLOW__CORE__DAGS_FOLDER"] = folder
    settings.PLUGINS_FOLDER = os.environ["AIRFLOW__CORE__PLUGINS_FOLDER"] = plugins
    config = str(Path(plugins).with_name("config"))
    if job["examples"]:
        # Their plugins come with this setting, and are imported by their full names.
        os.environ["AIRFLOW__CORE__LOAD_EXAMPLES"] = "True"
        settings.PLUGINS_FOLDER = str(Path("plugins").resolve())
    sys.path += api.import_path(folder, config, plugins)
    if job["examples"] or os.path.isdir(plugins):
        api.forget_plugins()


def discover(job):
    return api.discover(job["folder"])


def load(job):
    with api.processor_services(job):
        api.restrict_database()
        return describe_file(parse(job))


def render(job):
    with api.processor_services(job):
        api.restrict_database()
        parsed = parse(job)
        described = describe_file(parsed)
        for dag, description in zip(parsed.dags, described["dags"], strict=True):
            rendered = render_dag(dag, logical_date(job), job.get("conf") or {})
            for task in description["tasks"]:
                task.update(rendered[task["task_id"]])
    return described


def run(job):
    with api.processor_services(job):
        parsed = parse(job)
    if parsed.error:
        sys.exit(f"the file does not load:\n{parsed.error['traceback']}")
    dags = [dag for dag in parsed.dags if job["dag_id"] in (None, dag.dag_id)]
    if len(dags) != 1:
        sys.exit(f"expected one DAG to run, among {[dag.dag_id for dag in parsed.dags]}")
    api.serve_tasks(job)
    return run_dag(dags[0], parsed.bag, logical_date(job), job.get("conf"))


def python(job):
    store(job)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(job["code"], "<snippet>", "exec"), {"__name__": "__main__"})
    return printed.getvalue()


def logical_date(job):
    text = job.get("logical_date", LOGICAL_DATE)
    return text and pendulum.parse(text)
