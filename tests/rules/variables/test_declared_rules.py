"""The rules that work from `variable-sources`."""

from textwrap import dedent

import pytest

from tests.rules.support import check, lint

HEAD = """\
import os
from airflow import DAG
from airflow.models import Connection, Variable
from airflow.operators.bash import BashOperator
from airflow.providers.http.sensors.http import HttpSensor
from airflow.providers.postgres.hooks.postgres import PostgresHook
"""
VARIABLES = {"variables.json": '{"bucket": "raw", "config": {"db": {"host": "a"}, "rows": [1]}}'}


def judge(rule, code, sources, named=None, **files):
    settings = f"variable-sources: [{', '.join(named or sources)}]"
    return check(rule, {"dags/etl.py": HEAD + dedent(code), **sources, **files}, settings=settings)


def bash(command):
    return f'with DAG("etl"): BashOperator(task_id="a", bash_command="{command}")'


@pytest.mark.parametrize(
    "code",
    [
        'Variable.get("buket")',
        'Variable.get("BUCKET")',
        'def later(): Variable.get("buket")',
        'Variable.update("cursor", "1")',
        'read = lambda key: Variable.get(key)\nread("bucket")\nread("buket")',
        'Variable.get("config", deserialize_json=True)["dbs"]["host"]',
        'def f():\n    db = Variable.get("config", deserialize_json=True)["db"]\n    db["port"]',
        bash("{{ var.value.buket }}"),
        bash("{{ var.value.buket | default('x') }}"),
        bash("{{ var.value.get('buket') }}"),
        bash("{{ var.json.config.db.port }}"),
        bash("{{ var.json.config['dbs'].host }}"),
    ],
)
def test_undefined_variable(code):
    judge("undefined-variable", f"{code}  # expect: undefined-variable", VARIABLES)


CONFIG = 'config = Variable.get("config", deserialize_json=True)\n'


@pytest.mark.parametrize(
    "code",
    [
        'Variable.get("bucket")',
        'Variable.get("other", None)',
        'Variable.get("other", **os.environ)',
        'Variable.get(os.getenv("KEY"))',
        'Variable.get("bucket" if os.getenv("X") else "other")',
        'try:\n    Variable.get("other")\nexcept KeyError:\n    pass',
        'Variable.get("cursor")\ndef later(): Variable.set("cursor", "1")',
        'Variable.get("cursor_a")\ndef later(n): Variable.set(f"cursor_{n}", "1")',
        'Variable.setdefault("other", "1")',
        CONFIG + 'config["db"]["host"], config.get("x"), config["rows"][0]',
        CONFIG + 'if "x" in config:\n    config["x"]',
        CONFIG + '"x" in config and config["x"]',
        CONFIG + 'def f():\n    if "x" not in config:\n        return\n    config["x"]',
        CONFIG + 'config["x"] = 1\nconfig["x"]',
        CONFIG + 'config["db"].setdefault("x", 1)\nconfig["db"]["x"]',
        CONFIG + 'def fill(c):\n    c.update(x=1)\nfill(config)\nconfig["x"]',
        bash("{{ var.value.get('other', '') }}"),
        bash("{{ var.json.config.items() }} {{ var.json.config.get('x') }}"),
        bash("{{ var.json.config.x | default(1) }}"),
        bash("{% if var.json.config.x is defined %}{{ var.json.config.x }}{% endif %}"),
    ],
)
def test_not_undefined(code):
    judge("undefined-variable", code, VARIABLES)


def test_the_environment_is_asked_in_capitals():
    code = 'Variable.get("region")\nVariable.get("zone")  # expect: undefined-variable'
    linted = judge("undefined-variable", code, {".env": "AIRFLOW_VAR_REGION=a\nAIRFLOW_VAR_zone=b"})
    assert "AIRFLOW_VAR_ZONE" in linted.only.help


def test_a_near_key_is_suggested():
    code = 'Variable.get("buket")  # expect: undefined-variable'
    assert "`bucket`" in judge("undefined-variable", code, VARIABLES).only.help


def test_only_named_and_complete_sources_count():
    code = 'Variable.get("other")\nPostgresHook("dwh")'
    assert lint({"dags/etl.py": HEAD + code, **VARIABLES}, "variables").findings == []
    compose = "services:\n  a:\n    env_file: gone.env\n    environment: [AIRFLOW_VAR_A=1]"
    judge("undefined-variable", code, {"compose.yaml": compose})


def test_undefined_connection():
    code = """
        PostgresHook("dwh")
        PostgresHook("dwg")  # expect: undefined-connection
        PostgresHook("made")
        Connection(conn_id="made")
        with DAG("etl"):
            HttpSensor(task_id="a", endpoint="/")
            HttpSensor(task_id="b", http_conn_id="api")  # expect: undefined-connection
            BashOperator(task_id="c", bash_command="{{ conn.get('x') }}")
    """
    judge("undefined-connection", code, {".env": "AIRFLOW_CONN_DWH=postgres://db"})
    judge("undefined-connection", 'PostgresHook("dwg")', VARIABLES)


def test_shadowed_variable():
    sources = {
        "variables.yaml": "bucket: a  # expect: shadowed-variable\nregion: b\nzone: c",
        "other.yaml": "zone: d",
        ".env": "AIRFLOW_VAR_BUCKET=b\nAIRFLOW_VAR_region=b",
    }
    judge("shadowed-variable", "", sources)


def test_invalid_variable_declaration():
    env = """
        AIRFLOW_VAR_lower=1  # expect: invalid-variable-declaration
        AIRFLOW_CONN_lower=a://  # expect: invalid-variable-declaration
        AIRFLOW_VAR_BAD={'a':1}  # expect: invalid-variable-declaration
        AIRFLOW_VAR_GOOD='{"a": 1}'
        AIRFLOW_VAR_TEXT={'a':1}
        AIRFLOW_VAR_LATER=${FROM_ELSEWHERE}
    """
    code = """
        for key in ("bad", "good", "later"):
            Variable.get(key, deserialize_json=True)
        Variable.get("text")
    """
    judge("invalid-variable-declaration", code, {".env": env})


def test_unused_variable():
    declared = """
        read: 1
        in_template: 1
        in_loose_text: 1
        for_a: 1
        by_name: 1
        written: 1  # expect: unused-variable
        idle: 1  # expect: unused-variable
    """
    code = f"""
        Variable.get("read")
        Variable.get("for_" + os.getenv("X"))
        os.getenv("AIRFLOW_VAR_BY_NAME")
        Variable.set("written", 1)
        QUERY = "{{{{ var.value.get('in_loose_text') }}}}"
        {bash("{{ var.value.in_template }}")}
    """
    judge("unused-variable", code, {"variables.yaml": declared})


@pytest.mark.parametrize("code", ['Variable.get(os.getenv("KEY"))', "def broken(:"])
def test_nothing_is_unused_where_anything_may_be_read(code):
    judge("unused-variable", code, VARIABLES)
