"""Works out revenue whenever new orders arrive."""

from airflow.providers.postgres.hooks.postgres import PostgresHook
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk import dag, task
from shop.common import DEFAULT_ARGS, ORDERS, START


@dag(schedule=[ORDERS], start_date=START, default_args=DEFAULT_ARGS)
def revenue():
    @task
    def fetch_orders():
        return PostgresHook("warehouse").get_pandas_df("SELECT * FROM orders")

    @task
    def publish(orders):
        by_day = orders.groupby("ordered_on")["total"].sum()
        by_day.to_csv("/home/analytics/revenue.csv")

    send = TriggerDagRunOperator(task_id="send_newsletter", trigger_dag_id="newsletter")
    publish(fetch_orders()) >> send


revenue()
