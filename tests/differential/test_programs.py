"""Randomly composed programs. `DAGLINT_SEEDS=500` runs more of them."""

import os

import pytest

from tests.differential.compare import difference, views
from tests.oracle.programs import generate

SEEDS = range(int(os.environ.get("DAGLINT_SEEDS", "40")))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_program_means_what_it_means_to_airflow(airflow, seed, tmp_path):
    program = generate(seed, airflow.major, error_rate=0.25)
    program.write(tmp_path)
    ours = views(tmp_path, airflow.version)
    for path, file in airflow.load(tmp_path, variables=program.variables).items():
        view = ours[path]
        assert bool(view.load_errors) == bool(file.error), (path, view.load_errors, file.error)
        if file.error:
            continue
        assert view.variables == file.variables, path
        assert sorted(dag.dag_id for dag in view.dags) == sorted(file.dags), path
        for summary in view.dags:
            assert difference(summary, file.dags[summary.dag_id]) == [], (path, summary.dag_id)
            assert summary.complete, (path, summary.gaps)
