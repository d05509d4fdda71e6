"""A job's Variables and connections, as rows of the metadata database."""

import json

from airflow.models import Connection, Variable
from airflow.utils.session import create_session
from sqlalchemy import event
from sqlalchemy.engine import Engine


@event.listens_for(Engine, "connect")
def skip_disk_flushes(sqlite, record):
    sqlite.cursor().execute("PRAGMA synchronous = OFF")


def variables_of(job):
    given = job["variables"] or {}
    return {k: v if isinstance(v, str) else json.dumps(v) for k, v in given.items()}


def connection(conn_id, given):
    """`given` is a URI or a dict of fields."""
    if isinstance(given, str):
        return Connection(conn_id=conn_id, uri=given)
    return Connection.from_json(json.dumps({"conn_type": "generic", **given}), conn_id)


def store(job):
    with create_session() as session:
        session.add_all(Variable(key=key, val=value) for key, value in variables_of(job).items())
        session.add_all(connection(*item) for item in (job["connections"] or {}).items())
