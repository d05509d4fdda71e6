import pytest

from tests.fix.combinations import VARIABLES, dag_file
from tests.fix.support import Fixed, clean

READS = """
# where to look
HOST = Variable.get("plain")
SIZE = int(Variable.get("missing", 3))  # in rows
URL = f"{HOST}/{SIZE}"

@task
def fetch():
    \"\"\"Fetch it.\"\"\"
    return URL
"""


def test_reads_move_with_what_is_computed_from_them():
    source = dag_file(2, READS, "fetch()")
    assert Fixed(source).text == source
    fixed = Fixed(source, unsafe=True)
    body = fixed.text.partition('"""Fetch it."""\n')[2].partition("\n\n")[0].splitlines()
    assert sorted(body[:3]) == sorted(f"    {line}" for line in READS.splitlines()[1:4])
    assert body[3:] == ['    URL = f"{HOST}/{SIZE}"', "    return URL"]
    assert not fixed.findings


def test_the_task_returns_the_same(airflow):
    fixed = Fixed(dag_file(airflow.major, READS, "fetch()"), unsafe=True, version=airflow.version)
    assert not airflow.load(fixed.text, variables=VARIABLES).file.variables
    run = airflow.run(fixed.text, variables=VARIABLES)
    assert run.tasks["fetch"].xcoms["return_value"] == "raw zone/3"


@pytest.mark.parametrize(
    ("above", "body"),
    [
        ("def f():\n    return v.upper()", "show(f())"),
        ("@task\ndef f():\n    global v\n    v += 'a'", "f()"),
        ("@task\ndef f(Variable):\n    return v", "f(1)"),
        ("@task\ndef f(a=v):\n    return v", "f()"),
        ("seen = [v]\n@task\ndef f():\n    seen.append(1)", "f()"),
        ("client = connect(v)\n@task\ndef f():\n    return client", "f()"),
        ("", "PythonOperator(task_id='t', python_callable=lambda: v)"),
    ],
)
def test_what_cannot_move(above, body):
    source = dag_file(2, f"v = Variable.get('plain')\n{above}", body)
    fixed = Fixed(source, unsafe=True)
    assert fixed.text == source
    assert not fixed.found[0].fixes


def test_imports_move_into_each_function_that_uses_them():
    fixed = Fixed(
        """
        import numpy as np
        from airflow.decorators import dag, task
        from pandas import concat, read_csv

        @task
        def load():
            return concat([read_csv("a")])

        @task
        def total():
            # all of it
            return np.sum([])
        """,
        unsafe=True,
    )
    assert fixed.files == clean("""
        from airflow.decorators import dag, task

        @task
        def load():
            from pandas import concat
            from pandas import read_csv

            return concat([read_csv("a")])

        @task
        def total():
            import numpy as np

            # all of it
            return np.sum([])
        """)


def test_an_import_takes_its_comment_and_its_submodules_along():
    source = """
        import torch  # type: ignore
        import torch.nn
        from airflow.decorators import dag, task

        @task
        def train():
            return torch.nn.Linear(1, 1)
        """
    assert Fixed(source, unsafe=True).files == clean("""
        from airflow.decorators import dag, task

        @task
        def train():
            import torch  # type: ignore
            import torch.nn

            return torch.nn.Linear(1, 1)
        """)


@pytest.mark.parametrize(
    ("above", "reason"),
    [
        ("v = Variable.get('plain')\n@task\ndef f(Variable):\n    print(v)", "something else"),
        ("v = Variable.get('plain')\n@task\ndef f(): print(v)", "shares a line"),
        ("import pandas\n@task\ndef f() -> 'pandas.Series':\n    pandas.a()", "a string names"),
    ],
)
def test_the_finding_says_what_stops_the_move(above, reason):
    (found,) = Fixed(dag_file(2, above, "pass")).found
    assert reason in found.help
