"""Mistakes that load well, and show only when the tasks run."""

from tests.rules.definition.snippets import source
from tests.rules.support import check

FAILING = source("""
    def load(table, ds, templates_dict, limit=1): ...
    @task
    def two(a, b): ...
    with DAG("d", schedule=None):
        PythonOperator(task_id="ok", python_callable=load, op_kwargs={"table": 1})
        PythonOperator(task_id="few", python_callable=load)  # expect: invalid-argument
        PythonOperator(task_id="many", python_callable=lambda: 1,
                       op_args=[1])  # expect: invalid-argument
        BashOperator.partial(task_id="bare").expand(env=[{}])  # expect: invalid-argument
        BashOperator.partial(task_id="a b").expand(bash_command=["true"])  # expect: invalid-id
        two.expand(a=[1])  # expect: invalid-argument
        two.override(task_id="overridden").partial(a=1, b=1).expand(a=[1])
""")
LOOPED = source("""
    @task
    def work():
        print("WORKED")
    with DAG("d", schedule=None):
        for name in ["a", "b"]:
            PythonOperator(task_id=name, python_callable=lambda: name)
        PythonOperator(task_id="wrapped", python_callable=work)  # expect: task-as-callable
""")


def test_arguments_that_fail_the_task(airflow):
    check(("invalid-argument", "invalid-id"), FAILING, version=airflow.version)
    states = {name: task.state for name, task in airflow.run(FAILING).tasks.items()}
    assert len(states) == 7
    assert {name for name, state in states.items() if state == "success"} == {"ok", "overridden[0]"}


def test_a_task_function_as_callable_and_a_loop_variable(airflow):
    check("task-as-callable", LOOPED, version=airflow.version)
    tasks = airflow.run(LOOPED).tasks
    assert "WORKED" not in tasks["wrapped"].output
    assert tasks["a"].xcoms == tasks["b"].xcoms == {"return_value": "b"}


def test_the_sdks_variable_calls_its_default_otherwise(airflow3):
    snippet = """
        from airflow.sdk import DAG, Variable
        Variable.get("a", default=1)
        Variable.get("a", default_var=1)  # expect: invalid-argument
    """
    linted = check("invalid-argument", snippet, version="3")
    assert "`default`" in linted.only.help
    assert "default_var" in airflow3.load(linted.root).file.error.message


def test_loop_variables():
    snippet = """
        def shared():
            return table  # expect: loop-variable-in-task
        def make(table):
            return lambda: table
        with DAG("d", schedule=None):
            for table in ["a", "b"]:
                path, limit, session = f"/{table}", 5, os.getenv("S")
                def derived():
                    print(path)  # expect: loop-variable-in-task
                    return path
                def bound(table=table):
                    return table, limit, session
                for function in (shared, derived, bound, make(table)):
                    PythonOperator(task_id=f"{table}{id(function)}", python_callable=function)
            for item in Variable.get("items", deserialize_json=True):
                @task
                def each():
                    return item["name"]  # expect: loop-variable-in-task
                each()
            for only in ["one"]:
                PythonOperator(task_id="only", python_callable=lambda: only)
            PythonOperator(task_id="after", python_callable=lambda: table)
            [PythonOperator(task_id=f"late{n}",
                            python_callable=lambda: n)  # expect: loop-variable-in-task
             for n in range(2)]
            [PythonOperator(task_id=f"bound{n}", python_callable=lambda n=n: n) for n in range(2)]
    """
    check("loop-variable-in-task", source(snippet))
