"""What the `variables` rules say of Airflow, asked of Airflow."""

import json

import pytest
from dotenv import dotenv_values

from daglint.lint.manual import MAIN_FILE, examples
from daglint.lint.registry import find_rule
from tests.rules.support import lint, write_project

FAILING = (
    "undefined-variable",
    "undefined-connection",
    "invalid-variable-declaration",
    "variable-not-deserialized",
)


def rendered(airflow, example, **variables):
    root = write_project(example.files)
    variables |= json.loads(example.files.get("variables.json", "{}"))
    env = dict(dotenv_values(root / ".env"))
    return airflow.render(example.files[MAIN_FILE], variables=variables, env=env).dag.tasks["load"]


@pytest.mark.parametrize("rule", FAILING)
def test_the_bad_example_fails_and_the_good_one_renders(airflow, rule):
    for example in examples(find_rule(rule).doc):
        task = rendered(airflow, example, config={"bucket": "raw"})
        assert (task.error is not None) == (example.kind == "bad"), task.error


def test_the_environment_wins(airflow):
    bad, good = (rendered(airflow, each) for each in examples(find_rule("shadowed-variable").doc))
    assert (bad.fields["bash_command"], good.fields["bash_command"]) == ("ls staging", "ls raw")


def test_reported_keys_are_those_that_airflow_does_not_mask(airflow):
    keys = ["db_pwd", "auth", "aws_access_key", "api-key", "db_password", "API_KEY", "ssh_key"]
    module = "airflow.utils.log" if airflow.major == 2 else "airflow.sdk._shared"
    shown = airflow.python(
        f"from {module}.secrets_masker import _secrets_masker, redact\n"
        "from airflow import settings\n"
        "getattr(settings, '_configure_secrets_masker', lambda: None)()\n"
        f"print('keys:', *[key for key in {keys} if redact('a value', key) != '***'])"
    )
    source = "from airflow.models import DAG, Variable\n"
    source += "".join(f"Variable.get({key!r})\n" for key in keys)
    linted = lint(source, "unmasked-secret", version=airflow.version)
    assert [found.key for found in linted.findings] == shown.partition("keys:")[2].split()
