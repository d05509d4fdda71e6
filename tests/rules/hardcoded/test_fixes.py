import shlex

import pytest
from click.testing import CliRunner

from daglint.cli import main
from tests.rules.support import lint, write_project

HEAD = """\
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator

"""
PATHS = """\
SHARE = "/mnt/share/in"
with DAG("a", schedule=None):
    BashOperator(task_id="plain", bash_command="cp /tmp/a /tmp/{{ ds }}")
    BashOperator(task_id="named", bash_command=f"ls {SHARE} /srv/out/{SHARE[:0]}")
    BashOperator(task_id="nested", bash_command='true', env={"TO": 's3://sales/a'})
    BashOperator(task_id="joined", bash_command="cd /opt/etl " "&& make")
    BashOperator(task_id="windows", bash_command="dir C:\\\\Users\\\\a")
"""


def applied(linted):
    text = (linted.root / "dags/example.py").read_text()
    edits = {edit for found in linted.findings for fix in found.fixes for edit in fix.edits}
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def fields(files):
    return {name: task.fields for name, task in files.dag.tasks.items()}


def test_fixed_paths_render_as_before(airflow):
    before = HEAD + PATHS
    after = applied(lint(before, "hardcoded-path"))
    assert "/mnt/share" in lint(after, "hardcoded-path").only.message  # Python slices that one
    assert fields(airflow.render(after)) == fields(airflow.render(before))
    moved = fields(airflow.render(after, variables={"tmp_root": "/x"}))
    assert moved["plain"]["bash_command"] == "cp /x/a /x/2025-06-15"


def test_the_path_fix_is_unsafe_and_takes_a_declared_key():
    code = 'with DAG("a"):\n    BashOperator(task_id="a", bash_command="ls /mnt/share/in/a")\n'
    root = write_project(
        {
            "dags/a.py": HEAD + code,
            "vars.json": '{"inbox": "/mnt/share/in", "other": "/mnt/share/i"}',
            "daglint.yaml": "variable-sources: [vars.json]\nselect: [hardcoded-path]",
        }
    )
    arguments = ["check", str(root), "--no-cache", "--fix"]
    CliRunner().invoke(main, arguments)
    assert (root / "dags/a.py").read_text() == HEAD + code
    CliRunner().invoke(main, [*arguments, "--unsafe-fixes"])
    assert "ls {{ var.value.get('inbox', '/mnt/share/in') }}/a" in (root / "dags/a.py").read_text()


@pytest.mark.parametrize(
    "code",
    [
        'BashOperator(task_id="a", bash_command="/opt/etl/run.sh")',
        'BashOperator(task_id="a", bash_command="ls /tmp/{}".format("a"))',
        'BashOperator(task_id="a", bash_command="ls /tmp/a".format())',
        'BashOperator(task_id="a", bash_command="ls /tmp/a"); open("/tmp/a")',
        'p = "/tmp/a"; BashOperator(task_id="a", bash_command=p); open(p)',
        'BashOperator(task_id="a", bash_command="true", params={"p": "/tmp/a"})',
    ],
)
def test_paths_that_cannot_be_templates(code):
    assert not lint(f'{HEAD}with DAG("a"):\n    {code}\n', "hardcoded-path").only.fixes


def test_fixed_credentials_are_read_in_tasks(airflow):
    before = f"""{HEAD}API_TOKEN = "aster42x"
with DAG("a", schedule=None):
    BashOperator(task_id="b", bash_command="echo $DB_PASSWORD", env={{"DB_PASSWORD": "tulip42x"}})

    @task
    def work():
        return [API_TOKEN, "https://x.org?api_key=lilac42x"]

    work()
"""
    linted = lint(before, "hardcoded-credential", version=airflow.version)
    fixes = [fix for found in linted.findings for fix in found.fixes]
    assert [fix.safety for fix in fixes] == ["manual"] * 3
    after = applied(linted)
    assert "42x" not in after + str(fixes)
    stored = {
        "variables": {"api_token": "first", "api_key": "second"},
        "connections": {"db": "generic://:third@"},
    }
    files = airflow.render(after, **stored)
    assert not files.file.variables and not files.file.connections
    assert files.dag.tasks["b"].fields["env"] == {"DB_PASSWORD": "third"}
    result = airflow.run(after, **stored).tasks["work"].xcoms["return_value"]
    assert result == ["first", "https://x.org?api_key=second"]
    command = shlex.split(fixes[1].note.split("`")[3])
    assert airflow.cli(*command[1:]).returncode == 0


@pytest.mark.parametrize(("other", "count"), [("from a import API_TOKEN", 0), ("import os", 1)])
def test_a_constant_that_another_file_imports_is_not_removed(other, count):
    code = f'{HEAD}API_TOKEN = "aster42x"\n@task\ndef work():\n    return API_TOKEN\n'
    files = {"dags/a.py": code, "scripts/rotate.py": other}
    assert len(lint(files, "hardcoded-credential").only.fixes) == count
