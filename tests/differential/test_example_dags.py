"""Airflow's own example DAGs, as daglint and as Airflow see them."""

import shutil

import pytest

from tests.differential.compare import difference, views


@pytest.fixture(scope="module")
def examples(airflow, tmp_path_factory):
    """(relative path, Airflow's File, daglint's View) for every example."""
    rows = []
    for folder in airflow.example_dags:
        root = tmp_path_factory.mktemp("examples")
        shutil.copytree(folder, root / "dags", ignore=shutil.ignore_patterns("__pycache__"))
        ours = views(root, airflow.version)
        rows += [(path, file, ours[path]) for path, file in airflow.load(root).items()]
    return [row for row in rows if row[1].error is None]


def test_graphs_are_airflows(examples):
    total, inexact = 0, {}
    for path, file, view in examples:
        summaries = {dag.dag_id: dag for dag in view.dags}
        for dag_id, dag in file.dags.items():
            total += 1
            summary = summaries.get(dag_id)
            differs = ["not found"] if summary is None else difference(summary, dag)
            assert not (differs and summary and summary.complete), (path, dag_id, differs)
            if differs:
                inexact[dag_id] = differs
    print(f"{total - len(inexact)} of {total} are exact; the rest: {inexact}")
    assert total > 50
    assert len(inexact) <= 0.05 * total, inexact


def test_no_dag_is_invented(examples):
    invented = [
        (path, dag.dag_id)
        for path, file, view in examples
        for dag in view.dags
        if dag.dag_id is not None and not dag.conditional and dag.dag_id not in file.dags
    ]
    assert invented == []


def test_no_example_that_loads_is_said_not_to(examples):
    assert {path: view.load_errors for path, _, view in examples if view.load_errors} == {}


def test_reads_while_loading_agree(examples):
    assert {path: view.variables for path, _, view in examples} == {
        path: file.variables for path, file, _ in examples
    }
