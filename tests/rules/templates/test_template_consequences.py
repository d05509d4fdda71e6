"""The manual's examples on real Airflow: a bad one has its consequence, and a good one does not."""

import pytest

from daglint.lint.manual import examples
from daglint.lint.registry import load_registry
from daglint_rules.migration.database_access_in_task import THROUGH_CONTEXT
from daglint_rules.templates._context import DATE_NAMES, REMOVED_ATTRIBUTES


def examples_of(rule, airflow):
    found = examples(load_registry().rules[rule].doc)
    return [each for each in found if str(airflow.major) in each.versions]


def is_bad(example):
    return example.kind == "bad"


def rendered(airflow, example):
    (task,) = airflow.render(example.files).dag.tasks.values()
    return task


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("template-syntax", "TemplateSyntaxError"),
        ("undefined-template-name", "UndefinedError"),
        ("template-file-not-found", "TemplateNotFound"),
    ],
)
def test_rendering_fails(airflow, rule, error):
    for example in examples_of(rule, airflow):
        failure = rendered(airflow, example).error
        assert (failure and failure.type) == (error if is_bad(example) else None)


@pytest.mark.parametrize("rule", ["untemplated-field", "mangled-template"])
def test_the_value_is_not_the_one_meant(airflow, rule):
    for example in examples_of(rule, airflow):
        meant = "20250615" if "replace" in example.files["dags/example.py"] else "2025-06-15"
        assert (meant in rendered(airflow, example).fields["bash_command"]) != is_bad(example)


@pytest.mark.parametrize("rule", ["missing-f-prefix", "database-access-in-task"])
def test_loading_fails(airflow, rule):
    for example in examples_of(rule, airflow):
        assert bool(airflow.load(example.files).file.error) == is_bad(example)


def test_the_interval_is_empty(airflow3):
    for example in examples_of("empty-data-interval", airflow3):
        words = rendered(airflow3, example).fields["bash_command"].split()
        assert (words[1:3] == words[3:5]) == is_bad(example)


def test_catchup_differs_by_version(airflow):
    code = "from airflow import DAG; print(DAG('d', schedule=None).catchup)"
    assert airflow.python(code).strip() == str(airflow.major == 2)


def test_a_run_without_a_logical_date_has_no_dates(airflow3):
    source = f"""
from airflow.sdk import DAG, Asset
from airflow.providers.standard.operators.bash import BashOperator
with DAG("d", schedule=[Asset("a")]):
    for name in {sorted(DATE_NAMES)}:
        BashOperator(task_id=name, bash_command="echo {{{{ %s }}}}" % name)
"""
    tasks = airflow3.render(source, logical_date=None).dag.tasks
    assert {name: task.error.type for name, task in tasks.items()} == dict.fromkeys(
        DATE_NAMES, "UndefinedError"
    )


def test_expand_kwargs_renders_a_result(airflow):
    source = """
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator

@task
def rows():
    return [{"bash_command": "echo '{{ ds }}'"}]

with DAG("d", schedule=None):
    BashOperator.partial(task_id="show").expand_kwargs(rows())
"""
    assert airflow.run(source).tasks["show[0]"].xcoms["return_value"] == "2025-06-15"


def test_attributes_that_only_airflow_2_has(airflow):
    source = f"""
from airflow import DAG
from airflow.operators.bash import BashOperator
with DAG("d", schedule=None):
    for path in {list(map(".".join, REMOVED_ATTRIBUTES))}:
        BashOperator(task_id=path, bash_command="echo {{{{ %s }}}}" % path)
"""
    errors = {task.error and task.error.type for task in airflow.render(source).dag.tasks.values()}
    assert errors == {"UndefinedError" if airflow.major == 3 else None}


def test_date_strings_have_no_date_methods(airflow):
    source = f"""
from airflow import DAG
from airflow.operators.bash import BashOperator
with DAG("d", schedule=None):
    for name in {sorted(DATE_NAMES)}:
        BashOperator(task_id=name, bash_command="echo {{{{ %s.isoformat() }}}}" % name)
"""
    failed = {name for name, task in airflow.render(source).dag.tasks.items() if task.error}
    assert failed == {"ds", "ds_nodash", "ts", "ts_nodash", "ts_nodash_with_tz"}


def test_template_files_are_read_as_utf_8(airflow):
    source = """
import pathlib
from airflow import DAG
from airflow.operators.bash import BashOperator
pathlib.Path(__file__).with_name("run.sh").write_bytes(b"echo caf\\xe9")
with DAG("d", schedule=None):
    BashOperator(task_id="t", bash_command="run.sh")
"""
    assert airflow.render(source).dag.tasks["t"].error.type == "UnicodeDecodeError"


def test_the_context_has_no_database_rows(airflow3):
    code = """
from airflow.sdk import DAG
from airflow.sdk.api.datamodels._generated import DagRun
from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance
for name, cls in ("dag", DAG), ("dag_run", DagRun), ("ti", RuntimeTaskInstance):
    print(*(f"<context>.{name}.{member}" for member in dir(cls)))
"""
    members = set(airflow3.python(code).split())
    assert "<context>.ti.xcom_pull" in members
    for owner, methods in THROUGH_CONTEXT.items():
        assert members.isdisjoint(f"{owner}.{method}" for method in methods.split())
