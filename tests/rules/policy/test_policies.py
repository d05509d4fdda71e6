from textwrap import dedent

import pytest

from daglint.project import UsageError
from tests.rules.support import check, lint

HEAD = """\
import os
from datetime import datetime, timedelta
from airflow import DAG
from airflow.decorators import dag, task
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator
from airflow.sensors.filesystem import FileSensor
"""
MARK = "  # expect: ours"


def policy(body, name="ours"):
    return f"policies:\n  - {{name: {name}, message: Ask the platform team., {body}}}\n"


def judge(body, code):
    return check("policy", HEAD + dedent(code), settings=policy(body))


def task(arguments="", defaults="{}", operator="EmptyOperator"):
    return f'with DAG("a", default_args={defaults}): {operator}(task_id="t", {arguments})'


RETRIES = "task: {retries: {required: true, min: 1, max: 5}}"
TIMEOUT = "task: {execution_timeout: {required: true, max: 1h30m}}"
TAGS = "dag: {tags: {required: true, contains: 'team:.+'}}"


@pytest.mark.parametrize(
    ("body", "code", "message"),
    [
        (RETRIES, task(), "the task has no `retries`"),
        (RETRIES, task("retries=0", "{'retries': 2}"), "`retries` is 0, below the minimum of 1"),
        (RETRIES, task("", "{'retries': 3 * 3}"), "`retries` is 9, above the maximum of 5"),
        (RETRIES, task("retries=7 if os.getenv('X') else 8"), "is 7, above"),
        (TIMEOUT, task("execution_timeout=timedelta(days=1, seconds=90)"), "is 1d1m30s, above"),
        (TIMEOUT, task("execution_timeout=None"), "`execution_timeout` is empty"),
        ("task: {timeout: {max: 1h}}", task("timeout=7200", operator="FileSensor"), "is 7200"),
        ("task: {owner: {allowed: [a, b]}}", task("owner='c'"), "is 'c', not one of 'a', 'b'"),
        ("dag: {catchup: {allowed: [false]}}", 'd = DAG("a", catchup=True)', "is True, not False"),
        ("dag: {dag_id: {pattern: '[a-z_]+'}}", 'd = DAG("a-b")', "does not match `[a-z_]+`"),
        (
            "dag: {tags: {allowed: [a]}}",
            'd = DAG("a", tags=["a", "b"])',
            "`tags` holds 'b', not 'a'",
        ),
        (
            "dag: {schedule: {allowed: [null]}}",
            'd = DAG("a", schedule_interval="@daily")',
            "@daily",
        ),
        (TAGS, 'd = DAG("a")', "the DAG has no `tags`"),
        (TAGS, 'd = DAG("a", tags=[])', "`tags` is empty"),
        (TAGS, 'd = DAG("a", tags=["x"])', "has nothing that matches"),
    ],
)
def test_breach(body, code, message):
    found = judge(body, code + MARK).only
    assert message in found.message
    assert (found.help, found.severity) == ("Ask the platform team.", "warning")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (RETRIES, task("retries=5")),
        (RETRIES, task("retries=2", "{'retries': 9}")),
        (RETRIES, task("retries=int(os.getenv('N'))")),
        (RETRIES, task("retries=2 if os.getenv('X') else 8")),
        (RETRIES, task("**os.environ", "{'retries': 9}")),
        (RETRIES, task("", "dict(os.environ)")),
        (RETRIES + ", operators: [BashOperator]", task()),
        (RETRIES + ", except-operators: [EmptyOperator]", task()),
        (TIMEOUT, task("", "{'execution_timeout': timedelta(minutes=90)}")),
        ("task: {timeout: {required: true, max: 5}}", task("", "{'timeout': 9}")),
        ("task: {owner: {pattern: a}}", task("owner='{{ params.owner }}'")),
        ("dag: {schedule: {required: true}}", 'd = DAG("a", schedule=None)'),
        ("dag: {schedule: {allowed: [1d]}}", 'd = DAG("a", schedule=timedelta(hours=24))'),
        ("dag: {start_date: {required: true}}", task("", "{'start_date': datetime(2024, 1, 1)}")),
        ("dag: {doc_md: {required: true}}", '@dag()\ndef a():\n    "Docs."\na()'),
        ("dag: {doc_md: {required: true}}", 'd = DAG("a")\nd.doc_md = "Docs."'),
        ("dag: {dag_id: {required: true, pattern: a}}", "@dag()\ndef a(): pass\na()"),
        (TAGS, 'd = DAG("a", tags=["x", "team:data"])'),
        (TAGS, 'd = DAG("a", tags=["x", os.getenv("TEAM")])'),
        (TAGS, 'd = DAG("a", **os.environ)'),
        (TAGS + ", paths: [dags/prod/]", 'd = DAG("a")'),
        (TAGS + ", exclude: ['ex*.py']", 'd = DAG("a")'),
        (TAGS, 'd = DAG("a")  # daglint: ignore[ours] a sandbox'),
    ],
)
def test_no_breach(body, code):
    judge(body, code)


def test_an_argument_that_no_task_has_is_one_finding():
    code = f'with DAG("a"):{MARK}\n  EmptyOperator(task_id="a")\n  EmptyOperator(task_id="b")'
    assert "default_args" in judge(RETRIES, code).only.message


def test_banned_operators():
    code = """
        class Shell(BashOperator): pass
        class Vetted(BashOperator): pass
        with DAG("a"):
            BashOperator(task_id="a", bash_command="")  # expect: ours
            Shell(task_id="b", bash_command="")  # expect: ours
            BashOperator.partial(task_id="c").expand(bash_command=[""])  # expect: ours
            task.bash(lambda: "")()  # expect: ours
            PythonOperator(task_id="d", python_callable=print)  # expect: ours
            Vetted(task_id="e", bash_command="")
            task(lambda: 1)()
    """
    banned = "[airflow.operators.bash.BashOperator, PythonOperator]"
    judge(f"banned-operators: {banned}, except-operators: [Vetted]", code)


def test_a_factory_is_reported_once_and_each_dag_file_can_excuse_itself():
    factory = "from airflow import DAG\ndef make(name):\n    return DAG(name)"
    use = "from lib import make  # airflow\ndag = make('{}'){}"
    files = {"dags/lib.py": factory + MARK, **{f"dags/{n}.py": use.format(n, "") for n in "ab"}}
    assert check("policy", files, settings=policy(TAGS)).only.dag_ids == ("a", "b")
    files = {"dags/lib.py": factory, "dags/a.py": use.format("a", "  # daglint: ignore[ours]")}
    check(("policy", "unused-suppression"), files, settings=policy(TAGS))


TWO = """\
[tool.daglint.policies.tagged]
message = "Tag it."
severity = "error"
dag.tags.required = true
[tool.daglint.policies.described]
message = "Describe it."
dag.description.required = true
"""


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ({"select": "policy"}, ["described", "tagged"]),
        ({"select": "policy-violation"}, ["described", "tagged"]),
        ({"select": "tagged"}, ["tagged"]),
        ({"ignore": ("tagged",)}, ["described"]),
        ({"ignore": ("policy",), "extend_select": ("tagged",)}, ["tagged"]),
        ({"select": "syntax-error"}, []),
    ],
)
def test_a_policy_is_selected_by_its_name(options, rules):
    files = {"dags/a.py": HEAD + 'dag = DAG("a", schedule=None)', "pyproject.toml": TWO}
    found = lint(files, **options).findings
    assert [each.rule for each in found] == rules
    assert all((each.severity == "error") == (each.rule == "tagged") for each in found)


def test_a_folder_s_own_policy_holds_there_alone():
    files = {f"dags/{team}/etl.py": HEAD + f'dag = DAG("{team}")' for team in "ab"}
    linted = lint(files | {"dags/b/daglint.yaml": policy(TAGS), "daglint.yaml": ""}, "ours")
    assert [path for path, _, _ in linted.places] == ["dags/b/etl.py"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("policies: [a]", "policy 1: a policy is a table"),
        ("policies: [{name: a, dag: {tags: {required: true}}}]", "policy `a`: it has no `message`"),
        (policy("paths: [a]"), "it requires nothing"),
        (policy(TAGS, "Ours"), "`name` must be lower-case"),
        (policy(TAGS, "syntax-error"), "is the name of a rule"),
        (policy(TAGS) + policy(TAGS).partition("\n")[2], "another policy has this name"),
        (policy(TAGS + ", path: [a]"), "unknown key `path`; did you mean `paths`?"),
        (policy(TAGS + ", paths: a"), "`paths`: expected a list, got `str`"),
        (policy("dag: [tags]"), "`dag` must be a table"),
        (policy("dag: {tags: true}"), "`dag.tags` must be a table"),
        (policy("dag: {tags: {require: true}}"), "did you mean `required`?"),
        (policy("dag: {retries: {min: 1}}"), "it belongs under `task`"),
        (policy("task: {retires: {min: 1}}"), "did you mean `retries`?"),
        (policy("task: {retries: {min: soon}}"), "`task.retries.min` must be a number"),
        (policy("task: {retries: {min: 2, max: 1}}"), "is above `max`"),
        (policy("task: {owner: {pattern: '('}}"), "is no regular expression"),
        (policy("banned-operators: [bash]"), "`bash` is no operator"),
    ],
)
def test_a_malformed_policy_is_refused_in_one_line(settings, message):
    with pytest.raises(UsageError) as raised:
        lint(HEAD, "syntax-error", settings=settings)
    assert message in str(raised.value)
    assert "daglint.yaml: " in str(raised.value)
    assert "\n" not in str(raised.value)
