import json
from textwrap import dedent

import pytest

from daglint.project import open_workspace
from daglint.project.declared import declared_for


@pytest.fixture
def workspace_of(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)

    def build(files, sources=(), version="3"):
        settings = json.dumps({"variable-sources": list(sources)})
        for name, content in ({"daglint.yaml": settings} | files).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else dedent(content).encode()
            (root / name).write_bytes(data)
        return open_workspace(airflow_version=version)

    return build


@pytest.fixture
def declared(workspace_of):
    """What the files declare when `sources`, or else all of them, are named in the settings."""

    def read(files, sources=None, version="3"):
        workspace = workspace_of(files, sources or files, version)
        return declared_for(workspace, f"{workspace.root}/dags/dag.py")

    return read
