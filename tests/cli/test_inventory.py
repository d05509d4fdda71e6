import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from dotenv import dotenv_values

DAG = """\
from airflow import DAG
from airflow.models import Variable
from airflow.operators.bash import BashOperator

REGION = Variable.get("region", "eu west")
with DAG("etl", schedule=None):
    BashOperator(task_id="a", bash_command="{{ var.value.bucket }} {{ conn.dwh.host }}")
    BashOperator(task_id="b", bash_command="{{ var.json.limits.rows }} {{ conn.api.host }}")

def later(name):
    Variable.get("db_password", "plain-" "words")
    Variable.get("boxed", {"value": 1, "unit": "s"}, deserialize_json=True)
    Variable.get("tables", ["a", "b"], deserialize_json=True)
    Variable.get("word", "é", deserialize_json=True)
    Variable.get("quote", "it's")
    Variable.get("danger", "'$(touch owned)'")
    Variable.get("for_" + name)
    Variable.set("cursor", "1")
"""
FILES = {
    "dags/etl.py": DAG,
    ".env": "AIRFLOW_VAR_BUCKET=from-env\nAIRFLOW_CONN_DWH=postgres://from-uri\n",
    "variables.json": '{"bucket": "from-file", "old": "from-old"}',
}
STORED = {
    "boxed": '{"value": 1, "unit": "s"}',
    "bucket": "",
    "db_password": "",
    "limits": "{}",
    "quote": "it's",
    "region": "eu west",
    "tables": '["a", "b"]',
    "word": '"é"',
}


@pytest.fixture
def shop(project):
    project.write(FILES)
    return project


def test_variables_as_json(shop):
    entries = {entry["key"]: entry for entry in shop.json("variables")["variables"]}
    statuses = [entries[key]["status"] for key in ("bucket", "limits", "region", "cursor", "old")]
    assert statuses == ["declared", "missing", "optional", "set", "unused"]
    assert [(d["path"], d["line"], d["state"]) for d in entries["bucket"]["declarations"]] == [
        (".env", 1, "effective"),
        ("variables.json", 1, "overridden"),
    ]
    [use] = entries["region"]["uses"]
    assert (use["path"], use["line"], use["when"]) == ("dags/etl.py", 5, "parse")
    assert (entries["region"]["default"], entries["region"]["dag_ids"]) == ("eu west", ["etl"])
    assert (entries[None]["label"], entries[None]["status"]) == ("for_…", "unknown")


def test_connections_as_text(shop):
    assert shop.run("connections").stdout == (
        "dwh  declared\n"
        "  declared  .env:2\n"
        "  template  dags/etl.py:7\n"
        "  DAGs      etl\n\n"
        "api  missing\n"
        "  template  dags/etl.py:8\n"
        "  DAGs      etl\n\n"
        "2 connections: 1 missing, 1 declared.\n"
        "Declared in .env.\n"
    )


def test_named_paths_narrow_the_list(shop):
    shop.write({"dags/other.py": 'from airflow.models import DAG, Variable\nVariable.get("only")'})
    assert [e["key"] for e in shop.json("variables", "dags/other.py")["variables"]] == ["only"]


@pytest.mark.parametrize(
    "command",
    [
        "variables",
        "connections",
        "variables --output-format json",
        "connections --output-format json",
        "variables --export json",
        "variables --export env",
        "check --select variables",
    ],
)
def test_no_value_is_printed(shop, command):
    shop.write({"daglint.yaml": "variable-sources: [.env, variables.json]"})
    shown = shop.run(*command.split()).output
    assert "bucket" in shown.lower() or "dwh" in shown
    assert "from-" not in shown
    assert "plain-words" not in shown


def test_a_malformed_source_is_a_warning_unless_it_is_named(shop):
    shop.write({"variables.json": '{"bucket": }'})
    done = shop.run("variables")
    assert done.exit_code == 0
    assert "variables.json:1" in done.stderr
    shop.write({"daglint.yaml": "variable-sources: [variables.json]"})
    assert "variables.json:1" in shop.refusal("variables")
    assert "variables.json:1" in shop.refusal("check")


def test_a_skeleton_never_replaces_a_file(shop):
    assert "exists" in shop.refusal("variables", "--export", "env", "-o", ".env")
    assert shop.text(".env") == FILES[".env"]


def test_airflow_imports_the_skeleton(shop, airflow, tmp_path):
    skeleton, home = str(shop.root / "skeleton.json"), tmp_path / "home"
    shop.run("variables", "--export", "json", "-o", skeleton)
    done = airflow.cli("variables", "import", skeleton, home=home)
    assert "9 of 9 variables successfully updated" in done.stdout, done.stderr
    # Airflow's own export reshapes values, so ask the database.
    with closing(sqlite3.connect(next(home.glob("*.db")))) as database:
        stored = dict(database.execute("select key, val from variable"))
    for key, text in STORED.items():
        read = json.loads if key in ("boxed", "limits", "tables", "word") else str
        assert read(stored[key]) == read(text)


def test_every_reader_takes_the_env_skeleton_alike(shop, airflow):
    shop.run("variables", "--export", "env", "-o", "skeleton.env")
    stored = STORED | {"danger": ""}
    expected = {f"AIRFLOW_VAR_{key.upper()}": value for key, value in stored.items()}
    assert dotenv_values("skeleton.env") == expected
    shell = subprocess.run(["sh", "-ac", ". ./skeleton.env; env"], capture_output=True, check=True)
    assert {f"{k}={v}" for k, v in expected.items()} <= set(shell.stdout.decode().splitlines())
    code = "from airflow.models import Variable as V; print(V.get('boxed', deserialize_json=True))"
    assert "{'value': 1, 'unit': 's'}" in airflow.python(code, env=expected)
