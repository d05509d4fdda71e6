"""Loads one file as the DAG processor does: import, validate, check for cycles, serialize."""

import contextlib
import json
from dataclasses import dataclass, field
from unittest.mock import patch

from .installed import api
from .plain import describe_error, describe_import_error


@dataclass
class Parsed:
    bag: object = None
    dags: list = field(default_factory=list)
    serialized: dict = field(default_factory=dict)
    error: dict | None = None
    variables: set = field(default_factory=set)
    connections: set = field(default_factory=set)


def parse(job):
    parsed = Parsed()
    # The first backend sees every lookup, whichever class or hook made it.
    with (
        recording("get_variable", "key", parsed.variables),
        recording("get_conn_value", "conn_id", parsed.connections),
    ):
        parsed.bag = api.dag_bag(job["path"], job["folder"])
    for text in parsed.bag.import_errors.values():
        parsed.error = describe_import_error(text)
    for dag_id, dag in sorted(parsed.bag.dags.items()):
        try:
            parsed.serialized[dag_id] = json.dumps(api.serialize(dag), default=repr)
            parsed.dags.append(dag)
        except Exception as error:
            parsed.error = describe_error(error)
    return parsed


@contextlib.contextmanager
def recording(method, parameter, seen):
    from airflow.secrets.environment_variables import EnvironmentVariablesBackend

    original = getattr(EnvironmentVariablesBackend, method)

    def record(backend, *args, **kwargs):
        seen.add(str(args[0] if args else kwargs[parameter]))
        return original(backend, *args, **kwargs)

    with patch.object(EnvironmentVariablesBackend, method, record):
        yield


def describe_file(parsed):
    return {
        "dags": [describe_dag(dag, parsed.serialized[dag.dag_id]) for dag in parsed.dags],
        "error": parsed.error,
        "variables": sorted(parsed.variables),
        "connections": sorted(parsed.connections),
    }


def describe_dag(dag, serialized):
    return {
        "dag_id": dag.dag_id,
        "tasks": [describe_task(task) for task in dag.tasks],
        "edges": [[t.task_id, after] for t in dag.tasks for after in t.downstream_task_ids],
        "serialized": serialized,
    }


def describe_task(task):
    return {
        "task_id": task.task_id,
        "operator": task.operator_name,
        "class_name": task.task_type,
        "trigger_rule": getattr(task.trigger_rule, "value", task.trigger_rule),
        "mapped": isinstance(task, api.MappedOperator),
    }
