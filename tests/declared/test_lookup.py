from pathlib import Path

import pytest

from daglint.project import UsageError, open_workspace
from daglint.project.declared import declared_for, find_declared


def test_the_environment_wins_and_is_asked_in_capitals(declared):
    found = declared(
        {
            ".env": "AIRFLOW_VAR_A=env\nAIRFLOW_VAR_b=lost\nairflow_var_c=other",
            "variables.json": '{"a": "file", "b": "file", "Mixed": "file"}',
        }
    )
    values = {key: found.value("variable", key) for key in ("a", "A", "b", "B", "Mixed", "mixed")}
    assert values == {
        "a": "env",
        "A": "env",
        "b": "file",
        "B": None,
        "Mixed": "file",
        "mixed": None,
    }
    assert [(hidden.name, by.name) for hidden, by in found.shadowed("variable")] == [
        ("a", "AIRFLOW_VAR_A")
    ]
    assert [d.name for d in found.unreachable("variable")] == ["AIRFLOW_VAR_b"]
    assert [d.key for d in found.similar("variable", "mixed")] == ["Mixed"]
    assert not found.find("variable", "c")
    assert not found.declares_connections


def test_a_later_line_wins_but_sources_of_one_rank_are_alternatives(declared):
    found = declared(
        {
            "dev.json": '{"a": "old", "a": "same", "b": "dev"}',
            "prod.json": '{"a": "same", "b": "prod"}',
        }
    )
    assert found.value("variable", "a") == "same"
    assert found.value("variable", "b") is None
    assert found.effective("variable", "b").value == "prod"
    assert not found.shadowed("variable")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("variable.json", "does not exist; did you mean `variables.json`?"),
        ("../outside.json", "is outside the project"),
        ("dags", "is a folder; name the files in it"),
    ],
)
def test_a_named_source_must_be_a_file_of_the_project(declared, source, expected):
    with pytest.raises(UsageError) as raised:
        declared({"variables.json": "{}", "../outside.json": "{}", "dags/a.py": ""}, [source])
    assert str(raised.value) == f"daglint.yaml: variable-sources: `{source}` {expected}"


def test_every_call_records_what_it_depends_on(workspace_of):
    workspace = workspace_of({"compose.yml": "services: {a: {env_file: .env}}"}, ["compose.yml"])
    first = declared_for(workspace, workspace.root)
    with workspace.recording() as inputs:
        assert declared_for(workspace, workspace.root) is first
    assert open_workspace(airflow_version="3").holds(inputs)
    Path(".env").write_text("AIRFLOW_VAR_A=1")
    assert not open_workspace(airflow_version="3").holds(inputs)
    workspace.invalidate([f"{workspace.root}/.env"])
    assert declared_for(workspace, workspace.root).value("variable", "a") == "1"


def test_conventional_files_are_found_but_rules_do_not_get_them(workspace_of):
    environment, variables = "AIRFLOW_VAR_A=1", '{"a": 1}'
    conventional = {
        ".env": environment,
        "airflow_settings.yaml": "airflow: {variables: [{variable_name: a}]}",
        "config/airflow_variables_dev.json": variables,
        "config/connections.yaml": "db: {conn_type: ftp}",
        "deploy/values-prod.yaml": "env: [{name: AIRFLOW_VAR_A}]",
        "docker/docker-compose.yml": "services: {a: {env_file: ../.env}}",
        "variables/prod.json": variables,
    }
    others = {
        ".gitignore": ".env",
        ".env.example": environment,
        "tests/variables.json": variables,
        "ansible/vars.yml": "a: 1",
        "dags/airflow_dag.yaml": "variables: [a]",
        "dbt/connections.yaml": "dev: {account: x}",
        "chart/Chart.yaml": "name: airflow",
        "chart/templates/airflow.yaml": "{{ if }}\nAIRFLOW_VAR_A: {",
        "unrelated.env": "not an env file'",
        "broken/variables.json": "{",
    }
    workspace = workspace_of(conventional | others)
    found = find_declared(workspace)
    assert sorted(s.path.removeprefix(f"{workspace.root}/") for s in found.sources) == [
        *conventional
    ]
    assert len([d for d in found.declarations if d.source == "dotenv"]) == 1
    assert [str(error)[:37] for error in found.errors] == ["broken/variables.json:1: invalid JSON"]
    assert not declared_for(workspace, workspace.root).sources


def test_the_inventory_also_has_the_sources_that_each_folder_names(workspace_of):
    files = {"team/daglint.yaml": "variable-sources: [x.json]", "team/x.json": '{"a": "1"}'}
    workspace = workspace_of(files)
    assert find_declared(workspace, [f"{workspace.root}/team/a.py"]).value("variable", "a") == "1"
