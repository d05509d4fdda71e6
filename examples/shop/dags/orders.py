"""Copies yesterday's orders into the warehouse."""

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, TaskGroup
from shop.common import DEFAULT_ARGS, ORDERS, START, export_url

with DAG("orders", schedule="@daily", start_date=START, default_args=DEFAULT_ARGS):
    export = BashOperator(
        task_id="export",
        bash_command=f"shop-export --to {export_url('orders')} --day {{{{ ds }}}}",
    )

    with TaskGroup("stage") as stage:
        for table in ("orders", "order_lines", "refunds"):
            BashOperator(task_id=table, bash_command=f"shop-stage {table}")

    merge = SQLExecuteQueryOperator(
        task_id="merge",
        conn_id="warehouse",
        sql="sql/merge_orders.sql",
        outlets=[ORDERS],
    )
    audit = BashOperator(task_id="audit", bash_command="shop-audit --day {{ ds }}")

    export >> stage >> merge
    export >> audit
