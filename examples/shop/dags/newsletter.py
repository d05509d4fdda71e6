"""Mails the day's figures to the buyers."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Variable
from shop.common import DEFAULT_ARGS, START

SENDER = Variable.get("newsletter_sender")

with DAG("newsletter", schedule=None, start_date=START, default_args=DEFAULT_ARGS):
    render = BashOperator(task_id="render", bash_command="shop-newsletter render")
    send = BashOperator(
        task_id="send",
        bash_command="shop-newsletter send",
        env={"SENDER": SENDER, "SMTP_PASSWORD": "blue-teapot-41"},
    )
    render >> send
