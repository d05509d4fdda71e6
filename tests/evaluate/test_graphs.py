"""What is known of a graph, and what is admitted not to be."""

import pytest

from tests.evaluate.support import edges, evaluate, ids, with_prelude


def only_dag(source, **others):
    (dag,) = with_prelude(source, **others).dags
    return dag


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ('for t in Variable.get("x").split():\n        EmptyOperator(task_id="a")', "for t"),
        ('if os.getenv("X"):\n        EmptyOperator(task_id="a")', "if os"),
        ('EmptyOperator(task_id=os.environ["X"])', "EmptyOperator"),
        ("import company\n    company.add_checks()", "company.add"),
        ("from company import wire\n    wire(first)", "wire(first)"),
        ("from company import other\n    first >> other", "first >>"),
        ('first >> (first if os.getenv("X") else None)', "first >>"),
        ('from cosmos import DbtTaskGroup\n    DbtTaskGroup(group_id="g")', "DbtTaskGroup("),
        ('exec("x = 1")', "exec"),
        ('it = iter("a"); list(it)\n    for n in it: EmptyOperator(task_id=n)', "for n"),
        ('chain(*[first for _ in os.environ["X"]])', "chain"),
    ],
)
def test_a_partial_graph_names_its_line(body, line):
    dag = only_dag(f'with DAG("d"):\n    first = EmptyOperator(task_id="first")\n    {body}\n')
    gap = dag.gaps[0].site
    assert gap.file.text.split("\n")[gap.location.line - 1].strip().startswith(line)


def test_unknown_values_that_do_not_shape_the_graph_leave_it_complete():
    dag = only_dag("""
        import logging
        from company import SparkOperator
        env = Variable.get("env")
        if env not in ("dev", "prod"):
            raise ValueError(env)
        with DAG("d", schedule=None if env == "dev" else "@daily"):
            logging.info("building %s", env)
            BashOperator(task_id="a", bash_command=env) >> SparkOperator(task_id="b")
    """)
    assert (dag.complete, dag.conditional, edges(dag)) == (True, False, {("a", "b")})


def test_a_dag_per_unknown_item_is_conditional_but_whole():
    dag = only_dag("""
        for name in Variable.get("names", deserialize_json=True):
            made = DAG(f"load_{name}")
            EmptyOperator(task_id="a", dag=made) >> EmptyOperator(task_id="b")
            globals()[name] = made
    """)
    assert (dag.dag_id, dag.registered, dag.conditional, dag.complete) == (None, True, True, True)


def test_a_data_file_shapes_the_graph():
    run = evaluate({
        "dags/conf/b.yaml": "steps: [x, y]",
        "dags/conf/a.json": '{"steps": ["z"]}',
        "dags/example.py": """
            import glob, json, os, yaml
            from pathlib import Path
            from airflow import DAG
            from airflow.operators.empty import EmptyOperator
            with DAG("d"):
                for path in (Path(__file__).parent / "conf").glob("*.yaml"):
                    for step in yaml.safe_load(path.read_text())["steps"]:
                        EmptyOperator(task_id=f"{path.stem}_{step}")
                for path in glob.glob(os.environ["AIRFLOW_HOME"] + "/dags/conf/*.json"):
                    with open(path) as file:
                        EmptyOperator(task_id=json.load(file)["steps"][0])
        """,
    })  # fmt: skip
    assert (ids(run.dags[0]), run.dags[0].complete) == (["b_x", "b_y", "z"], True)


def test_a_subclass_takes_default_args_and_declares_its_own_templates():
    dag = only_dag("""
        class Export(BashOperator):
            template_fields = (*BashOperator.template_fields, "table")
            def __init__(self, table, note=None, **kwargs):
                super().__init__(bash_command="export", **kwargs)
                self.table, self.note = table, note
        with DAG("d", default_args={"table": "orders"}):
            source = EmptyOperator(task_id="source")
            Export(task_id="plain", note=source.output)
            Export(task_id="fed", table=source.output)
    """)
    assert dag.tasks[1].templated["table"].text == "orders"
    assert dag.tasks[1].templated["bash_command"].text == "export"
    assert edges(dag) == {("source", "fed")}


def test_which_dags_are_registered():
    run = with_prelude("""
        import company
        named = DAG("named")
        def build(name):
            return DAG(name)
        build("dropped")
        listed = [build("listed")]
        company.publish(build("handed away"))
        def managed():
            with DAG("managed"): ...
            with DAG("manual", auto_register=False): ...
        managed()
    """)
    assert {dag.dag_id: dag.registered for dag in run.dags} == {
        "named": True,
        "managed": True,
        "handed away": None,
        "dropped": False,
        "listed": False,
        "manual": False,
    }


def test_code_that_loading_never_runs_leaves_the_graph_alone():
    dag = only_dag("""
        with DAG("d") as made:
            a, b = EmptyOperator(task_id="a"), EmptyOperator(task_id="b")
            PythonOperator(task_id="c", python_callable=lambda: a >> b)
        def unused():
            b >> EmptyOperator(task_id="z", dag=made)
    """)
    assert (ids(dag), edges(dag), dag.complete) == (["a", "b", "c"], set(), True)


def test_what_is_templated_can_be_changed_after_the_fact():
    dag = only_dag("""
        with DAG("d"):
            script = BashOperator(task_id="a", bash_command="/opt/x.sh", pool="p")
            script.template_ext = ()
            script.template_fields = (*script.template_fields, "pool")
            PythonOperator(task_id="b", python_callable=print)
        PythonOperator.template_ext = (".sql",)
    """)
    script, patched = dag.tasks
    assert (script.template_ext, script.templated["pool"].text) == ((), "p")
    assert patched.template_ext is None


def test_a_dag_is_entered_through_an_exit_stack():
    run = with_prelude("""
        from contextlib import ExitStack
        with ExitStack() as stack:
            stack.enter_context(DAG("d"))
            EmptyOperator(task_id="inside")
        EmptyOperator(task_id="outside")
    """)
    assert [(ids(dag), dag.registered) for dag in run.dags] == [(["inside"], True)]
