"""The examples on the manual pages, run on real Airflow."""

import json

from daglint.lint.manual import examples
from daglint.lint.registry import load_registry


def bad_and_good(rule):
    bad, good = examples(load_registry().rules[rule].doc)
    return bad.files, good.files


def test_oversized_xcom(airflow, tmp_path):
    source = tmp_path / "orders.csv"
    source.write_text("id,total\n" + "".join(f"{n},{n}\n" for n in range(10_000)))
    bad, good = (
        len(json.dumps(airflow.run(files, conf={"source": str(source)}).tasks["extract"].xcoms))
        for files in bad_and_good("oversized-xcom")
    )
    assert bad > 48 * 1024
    assert len(str(source)) < good < 1024


def test_unserializable_xcom(airflow):
    bad, good = (airflow.run(files) for files in bad_and_good("unserializable-xcom"))
    assert "serializ" in bad.tasks["locate"].error.message
    assert good.state == "success"


def test_xcom_arg_misuse(airflow):
    bad, good = bad_and_good("xcom-arg-misuse")
    assert "not iterable" in airflow.load(bad).file.error.message
    assert airflow.load(good).dag.edges == {("regions", "load")}


def reported(airflow, files):
    return airflow.run(files).tasks["report"].xcoms["return_value"]


def test_unknown_xcom_source(airflow):
    bad, good = bad_and_good("unknown-xcom-source")
    assert (reported(airflow, bad), reported(airflow, good)) == ("None", "42")


def test_xcom_pull_not_upstream(airflow):
    bad, good = bad_and_good("xcom-pull-not-upstream")
    assert (reported(airflow, bad), reported(airflow, good)) == ("None", "42")


def test_xcom_pull_without_task_ids(airflow3):
    bad, good = bad_and_good("xcom-pull-without-task-ids")
    assert (reported(airflow3, bad), reported(airflow3, good)) == ("None", "42")


def test_which_returns_are_pushed(airflow):
    run = airflow.run(
        """
        from airflow import DAG
        from airflow.decorators import task
        from airflow.sensors.base import PokeReturnValue

        with DAG("returns", schedule=None):
            task.short_circuit(lambda: [1], task_id="short_circuit")()
            task.sensor(lambda: [1], task_id="sensor")()
            task.sensor(lambda: PokeReturnValue(True, [1]), task_id="wrapped")()
            task(lambda: [1], task_id="off", default_args={"do_xcom_push": False})()
        """.replace("\n        ", "\n")
    )
    pushed = {name for name, task in run.tasks.items() if "return_value" in task.xcoms}
    assert pushed == {"short_circuit", "wrapped"}
