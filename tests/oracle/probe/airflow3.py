"""What the probe needs from Airflow 3."""

import contextlib
import uuid
from pathlib import Path
from unittest.mock import patch

import airflow.sdk.definitions.dag as dag_module
import pendulum
from airflow import plugins_manager
from airflow.dag_processing import dagbag
from airflow.dag_processing.importers import get_importer_registry
from airflow.models.xcom import XComModel
from airflow.sdk import plugins_manager as sdk_plugins_manager
from airflow.sdk._shared.secrets_masker import redact
from airflow.sdk.api.datamodels._generated import DagRun, TIRunContext
from airflow.sdk.definitions.mappedoperator import MappedOperator
from airflow.sdk.definitions.xcom_arg import PlainXComArg, XComArg
from airflow.sdk.exceptions import ErrorType
from airflow.sdk.execution_time import comms, supervisor
from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance
from airflow.serialization.encoders import coerce_to_core_timetable
from airflow.serialization.serialized_objects import DagSerialization

from .database import connection, store, variables_of

__all__ = ["MappedOperator", "PlainXComArg", "XComArg", "dag_module", "redact"]

serialize = DagSerialization.to_dict
restrict_database = supervisor.block_orm_access
serve_tasks = store


class Supervisor:
    """Answers a parsing or rendering process, as Airflow's does, for an empty history of runs."""

    def __init__(self, job):
        self.variables = variables_of(job)
        self.connections = job["connections"] or {}

    def send(self, msg):
        match msg:
            case comms.GetVariable(key=key) if key in self.variables:
                return comms.VariableResult(key=key, value=self.variables[key])
            case comms.GetVariable():
                return comms.ErrorResponse(error=ErrorType.VARIABLE_NOT_FOUND)
            case comms.PutVariable():
                self.variables[msg.key] = msg.value
            case comms.DeleteVariable():
                self.variables.pop(msg.key, None)
            case comms.GetConnection(conn_id=conn_id) if conn_id in self.connections:
                found = connection(conn_id, self.connections[conn_id])
                names = "conn_id conn_type host schema login password port extra".split()  # noqa: SIM905
                return comms.ConnectionResult(**{name: getattr(found, name) for name in names})
            case comms.GetConnection():
                return comms.ErrorResponse(error=ErrorType.CONNECTION_NOT_FOUND)
            case comms.GetXCom():
                return comms.XComResult(key=msg.key, value=None)
            case comms.GetXComSequenceSlice():
                return comms.XComSequenceSliceResult(root=[])
            case comms.GetPrevSuccessfulDagRun():
                return comms.PrevSuccessfulDagRunResult()
            case comms.MaskSecret():
                pass
            case _:
                raise NotImplementedError(f"{type(msg).__name__} needs run()")
        return comms.OKResponse(ok=True)


def import_path(dags, config, plugins):
    return [config, plugins, dags]


def forget_plugins():
    for module in (plugins_manager, sdk_plugins_manager):
        for value in list(vars(module).values()):
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def discover(folder):
    return list(get_importer_registry().list_dag_files(folder, safe_mode=True))


def processor_services(job):
    return supervisor.set_supervisor_comms(Supervisor(job))


def dag_bag(path, folder):
    return dagbag.DagBag(
        path, bundle_path=Path(folder), bundle_name="dags-folder", load_op_links=False
    )


@contextlib.contextmanager
def task_instances(dag, logical_date, conf):
    start = logical_date or pendulum.now("UTC")
    interval = (None, None)
    if logical_date:
        timetable = coerce_to_core_timetable(dag.timetable)
        interval = timetable.infer_manual_data_interval(run_after=logical_date)
    run = DagRun(
        dag_id=dag.dag_id,
        run_id=f"manual__{start.isoformat()}",
        logical_date=logical_date,
        data_interval_start=interval[0],
        data_interval_end=interval[1],
        run_after=start,
        start_date=start,
        end_date=None,
        run_type="manual",
        state="running",
        conf=conf,
        consumed_asset_events=[],
        partition_key=None,
    )
    yield lambda task, index: RuntimeTaskInstance.model_construct(
        id=uuid.UUID(int=0),
        task_id=task.task_id,
        dag_id=dag.dag_id,
        run_id=run.run_id,
        try_number=1,
        map_index=index,
        task=task,
        start_date=start,
        _ti_context_from_server=TIRunContext(dag_run=run, max_tries=0),
    )


def prepare_to_run():
    # Only the routes: the thread that serves them would not survive a fork.
    supervisor.in_process_api_server().app._cadwyn_initialize()


def test(dag, bag, logical_date, conf):
    # test() would parse the whole folder again, outside the DAG processor.
    with patch.object(dagbag, "BundleDagBag", return_value=bag):
        return dag.test(logical_date=logical_date, run_conf=conf)


def stored_xcoms(session, dag_id):
    columns = XComModel.task_id, XComModel.map_index, XComModel.key, XComModel.value
    for row in session.query(*columns).filter_by(dag_id=dag_id):
        yield row, row.value
