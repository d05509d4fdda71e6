"""What the probe needs from Airflow 2."""

import contextlib
import json

import airflow.models.dag as dag_module
from airflow import plugins_manager, settings
from airflow.models import DagBag, DagRun, TaskInstance
from airflow.models.mappedoperator import MappedOperator
from airflow.models.xcom import BaseXCom
from airflow.models.xcom_arg import PlainXComArg, XComArg
from airflow.serialization.serialized_objects import SerializedDAG
from airflow.utils.file import list_py_file_paths
from airflow.utils.log.secrets_masker import redact
from airflow.utils.session import create_session
from airflow.utils.task_instance_session import set_current_task_instance_session

from .database import store

__all__ = ["MappedOperator", "PlainXComArg", "XComArg", "dag_module", "redact"]

serialize = SerializedDAG.to_dict


def import_path(dags, config, plugins):
    return [dags, config, plugins]


def forget_plugins():
    plugins_manager.loaded_plugins.clear()
    for name in (
        "plugins",
        "macros_modules",
        "timetable_classes",
        "priority_weight_strategy_classes",
        "global_operator_extra_links",
    ):
        setattr(plugins_manager, name, None)


def discover(folder):
    return list_py_file_paths(folder, include_examples=False)


@contextlib.contextmanager
def processor_services(job):
    store(job)
    settings.MASK_SECRETS_IN_LOGS = True  # As in a worker.
    yield


def restrict_database():
    """Airflow 2 lets DAG files use the database."""


def serve_tasks(job):
    """Tasks use the database that parsing used."""


def dag_bag(path, folder):
    return DagBag(path, include_examples=False)


@contextlib.contextmanager
def task_instances(dag, logical_date, conf):
    run_id = DagRun.generate_run_id("manual", logical_date)
    with create_session() as session:
        session.query(DagRun).delete()
        run = DagRun(
            dag.dag_id,
            run_id,
            execution_date=logical_date,
            start_date=logical_date,
            conf=conf,
            run_type="manual",
            data_interval=dag.timetable.infer_manual_data_interval(run_after=logical_date),
        )
        session.add(run)
    with set_current_task_instance_session(settings.Session()):
        yield lambda task, index: TaskInstance(task, run_id=run_id, map_index=index)


def prepare_to_run():
    """Nothing is slow to start."""


def test(dag, bag, logical_date, conf):
    bag.sync_to_db()
    return dag.test(execution_date=logical_date, run_conf=conf)


def stored_xcoms(session, dag_id):
    columns = BaseXCom.task_id, BaseXCom.map_index, BaseXCom.key, BaseXCom.value
    for row in session.query(*columns).filter_by(dag_id=dag_id):
        pickled = row.value.startswith(b"\x80")
        yield row, row.value if pickled else json.loads(row.value)
