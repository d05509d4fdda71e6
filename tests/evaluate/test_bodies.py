"""Tasks, callbacks and unreached functions."""

from daglint.model.effects import Lookup, Return, XComPull, XComPush
from daglint.model.queries import text_of
from tests.evaluate.support import UNKNOWN, possible, with_prelude

# Long enough for calls to be answered from a summary.
PADDING = "; ".join(["pass"] * 2) + "".join(f"\n            x{n} = {n}" for n in range(12))


def reads(run):
    return {text_of(each.key): run.when(each) for each in run.effects(Lookup)}


def returned(task):
    return [each.value for body in task.bodies for each in body.of(Return)]


def test_when_each_read_happens():
    run = with_prelude("""
        import company
        def read(key, default=Variable.get("default")): return Variable.get(key)
        class Custom(BaseOperator):
            def __init__(self, **kwargs):
                super().__init__(**kwargs)
                read("constructor")
            def execute(self, context): read("execute")
        @company.transform
        def foreign(): Variable.get("foreign")
        with DAG("d", user_defined_macros={"m": lambda: read("macro")}):
            @task(on_failure_callback=lambda context: read("callback"))
            def work(key): read(key)
            work("argument")
            Custom(task_id="c")
            foreign()
    """)
    assert reads(run) == {
        **dict.fromkeys(["default", "constructor"], "parse"),
        **dict.fromkeys(["execute", "macro", "callback", "argument"], "run"),
        "foreign": "unreached",
    }


def test_the_context_is_followed_by_every_route():
    run = with_prelude("""
        from airflow.operators.python import get_current_context
        def forward(ti, **rest): ti.xcom_push("forwarded", 1)
        def work(task_instance, **context):
            task_instance.xcom_push(key="named", value=1)
            context["ti"].xcom_pull("up")
            get_current_context().get("ti").xcom_push("current", 1)
            forward(**context)
        with DAG("d"):
            PythonOperator(task_id="t", python_callable=work)
    """)
    (body,) = run.tasks[0].bodies
    assert [each.key.text for each in body.of(XComPush)] == ["named", "current", "forwarded"]
    assert body.of(XComPull)[0].arguments.keywords["task_ids"].text == "up"
    assert body.complete


def test_a_body_that_hands_the_context_away_is_incomplete():
    run = with_prelude("""
        import company
        with DAG("d"):
            PythonOperator(task_id="t", python_callable=lambda **context: company.run(context))
    """)
    assert not run.tasks[0].bodies[0].complete


def test_arguments_arrive_rendered_and_tasks_share_no_state():
    run = with_prelude("""
        SEEN = []
        @task
        def work(day):
            SEEN.append(1)
            return day, len(SEEN)
        with DAG("d"):
            work("monday"), work("{{ ds }}")
    """)
    first, second = (returned(task)[0] for task in run.tasks)
    assert possible(first) == [("monday", 1)]
    assert [possible(item) for item in second.items] == [[UNKNOWN], [1]]


def test_a_summarised_helper_still_shows_its_reads_and_what_it_makes_of_its_argument():
    helper = f"""
        def convert(frame, rows):
            {PADDING}
            rows.append(Variable.get("inner"))
            return frame.to_dict()
    """
    run = with_prelude(
        """
        import pandas
        from helper import convert
        @task
        def work():
            rows = []
            converted = convert(pandas.read_csv("f"), rows)
            return converted, len(rows)
        with DAG("d"):
            work()
        """,
        helper=helper,
    )
    converted, count = returned(run.tasks[0])[0].items
    assert (converted.name, possible(count)) == ("pandas.read_csv().to_dict()", [UNKNOWN])
    (lookup,) = run.effects(Lookup, "run")
    assert [step.name for step in run.path(lookup.context)] == ["work", "work", "convert"]


def test_a_helper_whose_key_or_result_turns_on_its_arguments_is_followed():
    helper = f"""
        def setting(name):
            {PADDING}
            return Variable.get("app_" + name)
        def export(as_frame):
            {PADDING}
            return [1] if as_frame else "path"
    """
    run = with_prelude(
        """
        from helper import export, setting
        with DAG("d"):
            task(lambda: [setting("a"), setting("b"), export(False)][2], task_id="t")()
        """,
        helper=helper,
    )
    assert reads(run) == {"app_a": "run", "app_b": "run"}
    assert possible(returned(run.tasks[0])[0]) == ["path"]


def test_a_value_too_large_to_build_keeps_its_size():
    run = with_prelude("""
        @task
        def work():
            rows = []
            for i in range(50_000):
                rows.append(i)
            return "x" * 10**9, [{"id": i} for i in range(10**6)], rows
        with DAG("d"):
            work()
    """)
    assert [item.size for item in returned(run.tasks[0])[0].items] == [10**9, 10**6, 50_000]


def test_a_helper_that_may_return_before_it_raises_does_not_end_the_task():
    run = with_prelude("""
        def find(rows, name):
            for row in rows:
                if row["name"] == name:
                    return row
            raise ValueError(name)
        @task
        def work(rows):
            find(rows, "a")
            Variable.get("later")
        with DAG("d"):
            work(EmptyOperator(task_id="e").output)
    """)
    assert reads(run) == {"later": "run"}


def test_a_keyword_that_the_task_is_given_is_surely_in_its_kwargs():
    run = with_prelude("""
        with DAG("d"):
            PythonOperator(task_id="t", python_callable=lambda **kw: "a" in kw, op_kwargs={"a": 1})
    """)
    assert possible(returned(run.tasks[0])[0]) == [True]


def test_a_generator_reads_nothing_until_it_is_used():
    run = with_prelude("""
        def produce(key):
            yield Variable.get(key)
        idle = (Variable.get(key) for key in ["idle"])
        waiting = produce("waiting")
        used = produce("used")
        rows = list(used)
        pairs = zip(Variable.get("zipped"), produce(Variable.get("argument")))
        letters = (each for each in Variable.get("iterated"))
    """)
    assert reads(run).keys() - {None} == {"used", "zipped", "argument", "iterated"}
