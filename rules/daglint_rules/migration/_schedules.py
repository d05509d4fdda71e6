"""A DAG's schedule, under any of the names that Airflow has had for it."""

from daglint.model.dags import Dag
from daglint.model.values import Value


def schedule_of(dag: Dag) -> Value | None:
    return dag.get("schedule") or dag.get("timetable") or dag.get("schedule_interval")
