"""Recounts each depot's stock once the day's orders are in."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.sdk import DAG
from shop.common import DEFAULT_ARGS, START

DEPOTS = ["north", "south"]


def per_depot(step):
    return [
        BashOperator(task_id=f"{step}_{depot}", bash_command=f"shop-stock {step} {depot}")
        for depot in DEPOTS
    ]


with DAG("stock", schedule="@daily", start_date=START, default_args=DEFAULT_ARGS):
    wait = ExternalTaskSensor(
        task_id="wait_for_orders",
        external_dag_id="orders",
        external_task_id="merge",
        mode="reschedule",
    )
    wait >> per_depot("count") >> per_depot("reorder")
