import pytest

from tests.generate.support import TEMPLATE, VALUES, save


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    save(root, {"dag.j2": TEMPLATE, "values.yaml": VALUES, "daglint.yaml": "airflow-version: '2'"})
    monkeypatch.chdir(root)
    return root
