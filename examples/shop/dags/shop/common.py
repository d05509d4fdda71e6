from datetime import datetime, timedelta

from airflow.sdk import Asset, Variable

START = datetime(2026, 1, 1)
DEFAULT_ARGS = {"owner": "shop", "retries": 2, "retry_delay": timedelta(minutes=5)}

ORDERS = Asset("orders")


def setting(name):
    return Variable.get(f"shop_{name}")


def export_url(table):
    return f"s3://{setting('bucket')}/exports/{table}"
