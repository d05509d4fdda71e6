from tests.generate.support import TEMPLATE, contents, generate, save

WITH_HELPER = """\
from airflow import DAG
from common import add_tasks

with DAG({{ id | py }}, schedule=None):
    add_tasks({{ tasks | py }})
"""
HELPER = """\
from airflow.operators.empty import EmptyOperator


def add_tasks(names):
    for name in names:
        EmptyOperator(task_id=name)
"""


def test_an_error_in_one_entry_keeps_all_from_being_written(project):
    assert generate().exit_code == 0
    before = contents(project / "dags")
    save(project, {"values.yaml": "a: {id: renamed}\nc: {id: not an id}"})
    result = generate()
    assert result.exit_code == 1
    assert "error[invalid-id]" in result.stdout
    assert '"not an id"' in result.stdout
    assert "1 error in the output of entry 'c'" in result.stderr
    assert contents(project / "dags") == before


def test_the_projects_settings_count(project):
    save(project, {"values.yaml": "a: {id: not an id}", "daglint.yaml": "ignore: [invalid-id]"})
    assert generate().exit_code == 0


def test_the_projects_helpers_count(project):
    values = "a: {id: first, tasks: [x, y]}\nb: {id: second, tasks: [x, x]}"
    save(project, {"dag.j2": WITH_HELPER, "dags/common.py": HELPER, "values.yaml": values})
    result = generate()
    assert "error[duplicate-task-id]" in result.stdout
    assert "in the output of entry 'b'" in result.stderr
    assert list(contents(project / "dags")) == ["common.py"]


def test_an_id_that_a_written_file_has_is_an_error(project):
    mine = "from airflow import DAG\ndag = DAG('second', schedule=None)\nx = (\n"
    save(project, {"dags/broken.py": mine})
    assert generate().exit_code == 0
    save(project, {"dags/mine.py": mine.removesuffix("x = (\n")})
    result = generate()
    assert "error[duplicate-dag-id]" in result.stdout
    assert "in the output of entry 'b'" in result.stderr


def test_a_warning_is_shown_and_the_files_are_written(project):
    read = "from airflow.models import Variable\nx = Variable.get('x')\n"
    save(project, {"dag.j2": TEMPLATE + read})
    result = generate()
    assert result.exit_code == 0
    assert "warning[top-level-variable]" in result.stdout
    assert sorted(contents(project / "dags")) == ["a.py", "b.py"]


def test_a_secret_among_the_values_is_refused_and_not_shown(project):
    secret = "Tr0ub4" + "dor3xq"
    files = {"dag.j2": TEMPLATE + "DB_PASSWORD = {{ password | py }}\n"}
    save(project, files | {"values.yaml": f"a: {{id: first, password: {secret}}}"})
    result = generate()
    assert "error[hardcoded-credential]" in result.stdout
    assert secret not in result.output
