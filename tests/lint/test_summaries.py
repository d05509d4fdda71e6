from tests.rules.support import lint


def summary(source, version="2"):
    [file] = lint(source, (), version=version).result.files
    return file


def test_tasks_edges_and_groups():
    [dag] = summary("""
        import os
        from airflow import DAG
        from airflow.operators.bash import BashOperator
        from airflow.utils.task_group import TaskGroup

        lost = [DAG("lost", schedule=None)]
        with DAG("orders", schedule="@daily"):
            first = BashOperator(task_id="first", bash_command="x")
            with TaskGroup("load"):
                first >> BashOperator.partial(task_id="rows").expand(bash_command=["x"])
            if os.environ.get("EXTRA"):
                BashOperator(task_id=f"extra_{os.getpid()}", bash_command="x")
    """).dags
    assert (dag.dag_id, dag.schedule, dag.edges) == ("orders", "@daily", ((0, 1),))
    assert [(t.task_id, t.label, t.group, t.mapped, t.conditional) for t in dag.tasks] == [
        ("first", "first", None, False, False),
        ("load.rows", "load.rows", "load", True, False),
        (None, "extra_…", None, False, True),
    ]
    assert [(group.group_id, group.location.line) for group in dag.groups] == [("load", 9)]


def test_links():
    [dag] = summary("""
        from airflow import DAG, Dataset
        from airflow.operators.trigger_dagrun import TriggerDagRunOperator
        from airflow.sensors.external_task import ExternalTaskMarker, ExternalTaskSensor

        with DAG("orders", schedule=Dataset("s3://a") | Dataset("s3://b")):
            ExternalTaskSensor(task_id="s", external_dag_id="up", external_task_ids=["x", "y"])
            ExternalTaskMarker(task_id="m", external_dag_id="down", external_task_id="z")
            TriggerDagRunOperator(task_id="t", trigger_dag_id="{{ x }}", outlets=[Dataset("s3://c")])
    """).dags
    assert dag.schedule == "assets: s3://a, s3://b"
    assert [(link.kind, link.target, link.task, link.target_tasks) for link in dag.links] == [
        ("consumes", "s3://a", None, ()),
        ("consumes", "s3://b", None, ()),
        ("sensor", "up", 0, ("x", "y")),
        ("marker", "down", 1, ("z",)),
        ("trigger", None, 2, ()),
        ("produces", "s3://c", 2, ()),
    ]


def test_uses_are_counted_per_load():
    uses = summary("""
        from airflow import DAG
        from airflow.models import Variable
        from airflow.operators.python import PythonOperator

        with DAG("orders", schedule=None):
            for _ in range(3):
                Variable.get("region", "eu")
            PythonOperator(task_id="t", python_callable=lambda: Variable.get("late"))
    """).uses
    assert [(use.key, use.when, use.count, use.default, use.dag_ids) for use in uses] == [
        ("region", "parse", 3, '"eu"', ("orders",)),
        ("late", "run", 1, None, ("orders",)),
    ]
