from daglint.generate import lint_request, make_plan
from daglint.lint import Request, analyse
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


SCHEDULED = """\
from airflow import DAG

dag = DAG("{{ stem }}"{% if argument %}, {{ argument }}=None{% endif %})
"""


def test_an_error_in_one_entry_keeps_all_from_being_written(project):
    assert generate().exit_code == 0
    before = contents(project / "dags")
    values = "a: {argument: schedule}\nc: {argument: schedule_interval}"
    save(project, {"dag.j2": SCHEDULED, "values.yaml": values})
    result = generate("--airflow-version", "3")
    assert result.exit_code == 1
    assert "error[invalid-argument]" in result.stdout
    assert 'DAG("c", schedule_interval=None)' in result.stdout
    assert "1 error in the output of entry 'c'" in result.stderr
    assert contents(project / "dags") == before
    save(project, {"daglint.yaml": "ignore: [AIR301, invalid-argument]"})
    assert generate("--airflow-version", "3").exit_code == 0


def test_the_engine_sees_the_folder_as_it_will_be(project):
    assert generate().exit_code == 0
    values = "c: {id: third, tasks: [x, y]}"
    save(project, {"dag.j2": WITH_HELPER, "dags/common.py": HELPER, "values.yaml": values})
    plan = make_plan("dag.j2", "values.yaml", "dags")
    result = analyse(lint_request(plan, Request(cache=False, summaries=True)))
    assert {
        dag.dag_id: [task.task_id for task in dag.tasks] for f in result.files for dag in f.dags
    } == {"third": ["x", "y"]}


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
    values = "a: {argument: schedule}\nb: {argument: null}"
    files = {"dag.j2": SCHEDULED, "values.yaml": values}
    save(project, files | {"daglint.yaml": "{airflow-version: 3, extend-select: [AIR002]}"})
    result = generate()
    assert result.exit_code == 0
    assert "warning[AIR002]" in result.stdout
    assert sorted(contents(project / "dags")) == ["a.py", "b.py"]


def test_a_secret_among_the_values_is_refused_and_not_shown(project):
    secret = "Tr0ub4" + "dor3xq"
    files = {"dag.j2": TEMPLATE + "DB_PASSWORD = {{ password | py }}\n"}
    save(project, files | {"values.yaml": f"a: {{id: first, password: {secret}}}"})
    result = generate()
    assert "error[hardcoded-credential]" in result.stdout
    assert secret not in result.output
