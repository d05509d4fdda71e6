import json
import socket
from textwrap import dedent, indent

import pytest

from tests.oracle.harness import ProbeError

HEADER = """\
from datetime import datetime
from airflow import DAG
from airflow.decorators import task, task_group
from airflow.hooks.base import BaseHook
from airflow.models import Variable
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
"""


def dag_file(body, schedule=None):
    opening = f"with DAG('d', schedule={schedule!r}, start_date=datetime(2025, 1, 1)):\n"
    return HEADER + opening + indent(dedent(body), "    ")


def test_load_gives_the_graph_and_the_parse_time_reads(airflow):
    body = """
        from helper import NAME
        from plugged import HOST
        @task(trigger_rule="all_done")
        def later(n):
            return Variable.get("at_run_time")
        Variable.get("missing", "default")
        EmptyOperator(task_id=f"{NAME}_{HOST}") >> later.expand(n=[1, 2])
    """
    files = airflow.load(
        {
            "dags/d.py": dag_file(body),
            "dags/helper.py": "from airflow.models import Variable\nNAME = Variable.get('a-B')",
            "plugins/plugged.py": HEADER + "HOST = BaseHook.get_connection('db').host",
        },
        variables={"a-B": "first"},
        connections={"db": {"host": "there"}},
    )
    assert list(files) == ["dags/d.py"]
    assert files.dag.edges == {("first_there", "later")}
    later = files.dag.tasks["later"]
    assert (later.operator, later.trigger_rule, later.mapped) == ("@task", "all_done", True)
    assert (files.file.variables, files.file.connections) == ({"a-B", "missing"}, {"db"})


def test_load_reports_errors_from_every_stage(airflow):
    errors = airflow.load(
        {
            "syntax.py": dag_file("x = ("),
            "lists.py": dag_file("[1] >> [2]"),
            "cycle.py": dag_file("a = EmptyOperator(task_id='a'); a >> a"),
            "cron.py": dag_file("pass", schedule="61 * * * *"),
            "serialize.py": dag_file("""
                from airflow.timetables.simple import NullTimetable
                class Unregistered(NullTimetable): ...
                other = DAG("other", schedule=Unregistered(), start_date=datetime(2025, 1, 1))
            """),
            "good.py": dag_file("pass"),
        }
    ).errors
    assert errors.keys() == {"syntax.py", "lists.py", "cycle.py", "cron.py", "serialize.py"}
    assert errors["syntax.py"].type == "SyntaxError"
    assert errors["lists.py"].type == "TypeError"
    assert errors["lists.py"].message == "unsupported operand type(s) for >>: 'list' and 'list'"
    assert errors["cron.py"].type == "AirflowTimetableInvalid"
    assert "not registered" in errors["serialize.py"].message


def test_only_airflow_2_may_use_the_database_while_loading(airflow):
    body = "from airflow import settings; settings.Session().query(Variable).all()"
    assert bool(airflow.load(dag_file(body)).errors) == (airflow.major == 3)


def test_jobs_leave_nothing_behind(airflow):
    assert not airflow.load(dag_file("Variable.set('k', 'v'); Variable.get('k')")).errors
    assert airflow.load(dag_file("Variable.get('k')")).errors
    assert not airflow.load(dag_file("Variable.get('k')"), env={"AIRFLOW_VAR_K": "v"}).errors


def test_example_dags_load(airflow):
    for folder in airflow.example_dags:
        files = airflow.load(folder)
        # The standard provider has an example that needs a later Airflow, and says so.
        assert all("needs Airflow 3.4" in error.message for error in files.errors.values())
        assert len(files.dags) > 20


def test_render(airflow):
    body = """
        @task
        def f(x): ...
        @task_group
        def group(x):
            f(x)
        BashOperator(task_id="plain", bash_command="{{ var.json.j.a }} {{ conn.db.port }} {{ ds }}")
        BashOperator(task_id="file", bash_command="run.sh")
        BashOperator(task_id="broken", bash_command="{{ nope }}")
        mapped = BashOperator.partial(task_id="mapped", cwd="{{ dag_run.conf.at }}")
        mapped.expand(bash_command=["a", "{{ ds }}"])
        result = f({"k": ("{{ macros.mine.shout('a') }}",)})
        f(result)
        f.expand(x=result)
        group.expand(x=[1, 2])
    """
    plugin = """
        from airflow.plugins_manager import AirflowPlugin
        def shout(text):
            return text.upper()
        class Mine(AirflowPlugin):
            name = "mine"
            macros = [shout]
    """
    tasks = airflow.render(
        {
            "dags/d.py": dag_file(body),
            "dags/run.sh": "echo {{ ti.xcom_pull(task_ids='plain') }}",
            "plugins/mine.py": dedent(plugin),
        },
        variables={"j": {"a": 1}},
        connections={"db": "sqlite://host:12"},
        conf={"at": "here"},
    ).dag.tasks
    assert tasks["plain"].fields["bash_command"] == "1 12 2025-06-15"
    assert tasks["file"].fields["bash_command"] == "echo None"
    assert tasks["broken"].error.type == "UndefinedError"
    assert [(fields["bash_command"], fields["cwd"]) for fields in tasks["mapped"].rendered] == [
        ("a", "here"),
        ("2025-06-15", "here"),
    ]
    assert tasks["f"].fields["op_args"] == [{"k": ["A"]}]
    assert tasks["f__1"].fields["op_args"] == ["<xcom f:return_value>"]
    assert tasks["f__2"].fields["op_kwargs"] == {"x": "<xcom f:return_value>"}
    assert [fields["op_args"] for fields in tasks["group.f"].rendered] == [[1], [2]]


def test_run(airflow):
    body = """
        @task
        def numbers():
            print("shown", Variable.get("db_password"))
            return [1, 2]
        @task
        def double(n):
            return n * 2
        @task(retries=1)
        def fail():
            raise ValueError("no luck")
        @task
        def frame():
            import pandas
            return pandas.DataFrame({"a": [1]})
        @task
        def size(frame):
            return len(frame)
        size(frame())
        Variable.get("db_password")
        echo = BashOperator(task_id="echo", bash_command="echo {{ ds }}")
        double.expand(n=numbers()) >> echo >> fail() >> EmptyOperator(task_id="end")
    """
    run = airflow.run(dag_file(body), variables={"db_password": "placeholder"})
    assert run.state == "failed"
    assert "shown placeholder" in run.tasks["numbers"].output
    assert "shown ***" in run.tasks["numbers"].masked_output
    assert run.tasks["double[1]"].xcoms == {"return_value": 4}
    assert run.tasks["size"].xcoms == {"return_value": 1}
    assert "2025-06-15" in run.tasks["echo"].output
    assert run.tasks["echo"].xcoms == {"return_value": "2025-06-15"}
    assert (run.tasks["fail"].state, run.tasks["fail"].error.message) == ("failed", "no luck")
    assert run.tasks["end"].state == "upstream_failed"


def test_python(airflow):
    assert airflow.python("import airflow; print(airflow.__version__)").startswith(airflow.version)
    with pytest.raises(ProbeError, match="ZeroDivisionError"):
        airflow.python("1 / 0")


def test_the_network_is_refused(airflow):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.socket().connect({server.getsockname()})"
        with pytest.raises(ProbeError, match="may not use the network"):
            airflow.python(code)


def test_cli_calls_share_a_database(airflow, tmp_path):
    (tmp_path / "in.json").write_text('{"k": "v"}')
    for command in (("import", tmp_path / "in.json"), ("export", tmp_path / "out.json")):
        done = airflow.cli("variables", *command, home=tmp_path)
        assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "out.json").read_text()) == {"k": "v"}
