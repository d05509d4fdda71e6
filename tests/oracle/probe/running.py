"""Runs a DAG with `dag.test()`, and collects what each task did."""

import os
from collections import defaultdict
from datetime import timedelta

from airflow.models.taskinstance import TaskInstance
from airflow.utils.session import create_session

from .installed import api
from .plain import describe_error, plain


def run_dag(dag, bag, logical_date, conf):
    outputs, errors = defaultdict(str), {}
    run_task = api.dag_module._run_task

    def watch(*, ti, **kwargs):
        name, start = name_of(ti), os.fstat(1).st_size
        try:
            result = run_task(ti=ti, **kwargs)
            errors[name] = getattr(result, "error", None)  # Airflow 3 returns what 2 raises.
            return result
        except BaseException as error:
            errors[name] = error
            raise
        finally:
            outputs[name] += os.pread(1, os.fstat(1).st_size - start, start).decode(
                errors="replace"
            )

    api.dag_module._run_task = watch
    for task in dag.tasks:
        task.retry_delay = timedelta(0)
    dag_run = api.test(dag, bag, logical_date, conf)

    with create_session() as session:
        xcoms = defaultdict(dict)
        for row, value in api.stored_xcoms(session, dag.dag_id):
            xcoms[name_of(row)][row.key] = plain(value)
        tasks = {}
        for instance in session.query(TaskInstance).filter_by(dag_id=dag.dag_id):
            name = name_of(instance)
            tasks[name] = {
                "state": instance.state,
                "error": describe_error(errors[name]) if errors.get(name) else None,
                "output": outputs[name],
                "masked_output": api.redact(outputs[name]),
                "xcoms": xcoms[name],
            }
    return {"state": dag_run.state, "tasks": tasks}


def name_of(row):
    return row.task_id if row.map_index < 0 else f"{row.task_id}[{row.map_index}]"
