"""The rules about DAGs that load and then go wrong."""

import pytest

from daglint.lint.manual import examples
from daglint.lint.registry import load_registry
from tests.rules.dependencies.programs import HEADER, dag, program
from tests.rules.support import lint


def branch(returned, wiring="pick() >> [a, b]"):
    return f"@task.branch\ndef pick(params=None): return {returned}\n{wiring}"


def last(body, rule="all_done"):
    return f"@task(trigger_rule={rule!r})\ndef last(**context): {body}\nwork >> last()"


EITHER = "'a' if params['x'] else 'b'"
WORK = "work = BashOperator(task_id='work', bash_command='load')\n"
USES = "@task(trigger_rule='all_done')\ndef use(result): print(result['id'])\n"
GROUP = "@task_group\ndef group():\n    x, y = op('x'), op('y')\n    x >> y\n"
STEPS = "def steps(name): return op(name) >> op(name * 2)\n"
UNKNOWN_LOOP = "for name in Variable.get('names').split(): e >> op(name)\n"
CASES = {
    "lost-dependency": (
        [
            "chain([a, b])",
            "a >> [b >> c, d]",
            "a >> (b >> c)",
            "side = b >> c\na >> [side, d]",
            "sides = []\nsides.append(b >> c)\na >> sides",
            "a >> [op(n) >> op(n * 2) for n in 'xy']",
            "a >> [] >> b",
            "chain(a, [], b)",
            GROUP + "    return y\na >> group()",
            "chain(a, [b >> c], d)",
            STEPS + "a >> steps('x') >> b",
            STEPS + "a >> [steps(n) for n in 'xy']",
            STEPS + "both = steps('x')\na >> both",
            UNKNOWN_LOOP + "chain([a, b])",
            UNKNOWN_LOOP + "a >> [b >> c]",
        ],
        [
            "chain(*[a, b])\nchain(*[[c, d]])",
            "a >> [b, b >> c]",
            "[a >> b, c] >> d",
            "b >> c\na >> c",
            "side = b >> c\na >> c",
            "a >> [] >> b\na >> b",
            GROUP + "a >> group()",
            STEPS + "steps('x') >> a",
            "chain([a >> b, c], d)",
            "def after(first): return first >> op('x')\nb >> after(a)",
            UNKNOWN_LOOP + "chain([a, b])\nif Variable.get('x'): a >> b",
            "chain([a, b])\na >> {'b': b, 'c': c}[Variable.get('x')]",
            "import wiring\nchain([a, b])\nwiring.join(a, b)",
            GROUP + "    return y\ngroup() >> a",
        ],
    ),
    "unknown-branch-target": (
        [
            branch("'a' if params['x'] else 'bb'"),
            branch("['a', 'x']"),
            branch("'c'"),
            "@task.branch\ndef pick(x):\n    way = 'a'\n    if x: way = 'g.b'\n"
            "    return way\npick(c.output) >> [a, b]",
            branch("a"),
            branch("params['x'] is None"),
            "BranchPythonOperator(task_id='p', python_callable=lambda: 'x') >> [a, b]",
        ],
        [
            branch(EITHER),
            branch("None"),
            "@task.branch\ndef pick(x):\n    way = 'unset'\n    if x: way = 'a'\n"
            "    if not x: way = 'b'\n    return way\npick(c.output) >> [a, b]",
            branch("params['x']"),
            branch("'c'", "pick() >> a >> c"),
            branch("'g'", "with TaskGroup('g') as g: op('x')\npick() >> [g, a]"),
            branch("'x'", "pick() >> [op(n) for n in Variable.get('names')]"),
            branch(EITHER, "pick() >> a\npick() >> b"),
        ],
    ),
    "skipped-join": (
        [
            branch(EITHER, "pick() >> [a, b] >> c >> d"),
            branch(EITHER, "pick() >> [a, b]\na >> c\n[b, c] >> d\n[c, d] >> e"),
            branch(EITHER, "pick() >> [a, b]\na >> b"),
            branch("f'{params}'", "pick() >> [a, b] >> c"),
        ],
        [
            branch(EITHER, "pick() >> [a, b] >> op('x', trigger_rule='none_failed')"),
            branch("['a', 'b'] if params['x'] else 'd'", "p = pick()\np >> [a, b] >> c\np >> d"),
            branch("params['x']", "pick() >> [a, b] >> c"),
            branch(EITHER, "pick() >> [a, b]\n[a, d] >> c"),
            branch(EITHER, "p = pick()\np >> [a, b]\na >> [c, d] >> e"),
        ],
    ),
    "masked-failure": (
        [
            WORK + last("print('done')"),
            WORK + last("print('failed')", "one_failed"),
            WORK + last("print('done')") + " >> a",
            WORK + USES + "made = BashOperator(task_id='make', bash_command='make')\n"
            "made >> work >> use(made.output)",
        ],
        [
            WORK + last("raise ValueError", "one_failed"),
            WORK + last("sys.exit(1)"),
            WORK + USES + "use(work.output)",
            WORK + USES + "use.expand(result=work.output)",
            WORK + last("print('done')") + "\nwork >> a",
            WORK + "work >> op('x', trigger_rule='all_done').as_teardown()",
            WORK
            + "work >> BashOperator(task_id='x', bash_command='exit 1', trigger_rule='one_failed')",
            WORK + "work >> op('x', trigger_rule=Variable.get('rule'))",
        ],
    ),
    "isolated-task": (["a >> b >> c >> d"], ["pass", "a >> [b, c, d, e]"]),
}


@pytest.mark.parametrize(
    ("rule", "body", "count"),
    [
        (rule, body, count)
        for rule, groups in CASES.items()
        for count, bodies in zip((1, 0), groups, strict=True)
        for body in bodies
    ],
)
def test_within_a_dag(rule, body, count):
    linted = lint(program(body), rule)
    assert len(linted.findings) == count, linted.describe()


def sensor(target, more=""):
    return f"ExternalTaskSensor(task_id='wait', external_dag_id={target!r}, {more})"


def trigger(target, more=""):
    return f"TriggerDagRunOperator(task_id='go', trigger_dag_id={target!r}, {more})"


def across(rule, first, second, schedules=("@daily", "0 0 * * *")):
    files = {
        "dags/orders.py": HEADER + dag(first, "orders_v1", schedules[0]),
        "dags/stock.py": HEADER + dag(second, "stock", schedules[1]),
    }
    return lint(files, rule).findings


@pytest.mark.parametrize(
    ("task", "count"),
    [
        (sensor("orders_v1", "external_task_id='x'"), 1),
        (sensor("orders_v1", "external_task_ids=['a', 'x']"), 1),
        (sensor("orders_v1", "external_task_group_id='x'"), 1),
        (sensor("order_v1"), 1),
        (trigger("Orders-v1"), 1),
        (sensor("orders_v1", "external_task_id='a'"), 0),
        (sensor("orders_v1", "external_task_id='{{ params.x }}'"), 0),
        (sensor("orders_v2", "external_task_id='x'"), 0),
        (trigger("billing"), 0),
    ],
)
def test_unknown_external_task(task, count):
    assert len(across("unknown-external-task", "pass", task)) == count


WAITS = sensor("stock", "external_task_id='a'") + " >> a"
LATER = sensor("stock", "execution_delta=timedelta(hours=-1)")
BLOCKS = "wait_for_completion=True"


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (WAITS, sensor("orders_v1", "external_task_id='a'") + " >> a", 1),
        (WAITS, sensor("orders_v1") + " >> b >> a", 1),
        (LATER, sensor("orders_v1", "execution_delta=timedelta(hours=1)"), 1),
        (trigger("stock", BLOCKS), trigger("orders_v1", BLOCKS), 1),
        (trigger("stock", BLOCKS + ", logical_date='{{ logical_date }}'"), sensor("orders_v1"), 1),
        (trigger("stock"), trigger("orders_v1"), 0),
        (WAITS, "a >> " + sensor("orders_v1"), 0),
        (WAITS, sensor("orders_v1", "execution_delta=timedelta(days=1)") + " >> a", 0),
        (WAITS, sensor("orders_v1", "execution_date_fn=lambda d: d") + " >> a", 0),
        (WAITS, sensor("orders_v1", "allowed_states=['running']") + " >> a", 0),
    ],
)
def test_cross_dag_cycle(first, second, count):
    assert len(across("cross-dag-cycle", first, second)) == count


def test_dags_on_different_schedules_share_no_run():
    assert not across(
        "cross-dag-cycle", WAITS, sensor("orders_v1") + " >> a", ("@daily", "@weekly")
    )


def bad_and_good(rule):
    return [example.files for example in examples(load_registry().rules[rule].doc)]


@pytest.mark.parametrize(
    ("rule", "observe", "expected"),
    [
        ("unknown-branch-target", lambda run: run.tasks["load.pick"].state, ["failed", "success"]),
        ("skipped-join", lambda run: run.tasks["publish"].state, ["skipped", "success"]),
        ("masked-failure", lambda run: run.state, ["success", "failed"]),
    ],
    ids=["branch", "join", "masked"],
)
def test_consequence_on_real_airflow(airflow, rule, observe, expected):
    assert [observe(airflow.run(files)) for files in bad_and_good(rule)] == expected


def test_lost_edge_on_real_airflow(airflow):
    graphs = [airflow.load(files).dag for files in bad_and_good("lost-dependency")]
    assert [("extract", "clean") in graph.edges for graph in graphs] == [False, True]


@pytest.mark.parametrize(
    ("rule", "order"),
    [("unknown-external-task", ["orders", "report"]), ("cross-dag-cycle", ["stock", "orders"])],
)
def test_sensor_times_out_on_real_airflow(airflow2, rule, order):
    """The DAGs run in turn for one date, and the last one's sensor gives up after one look."""
    states = []
    for files in bad_and_good(rule):
        source = files["dags/example.py"].replace('task_id="wait"', 'task_id="wait", timeout=0')
        for name in order:
            source = source.replace(f'DAG("{name}", schedule=None)', f'DAG("{name}") as {name}')
        source = source.replace('") as ', '", schedule=None, start_date=date) as ')
        runs = "".join(f"run = {name}.test(execution_date=date)\n" for name in order)
        prelude = "import pendulum\ndate = pendulum.datetime(2024, 1, 1)\n"
        printed = airflow2.python(f"{prelude}{source}{runs}print(str(run.state))")
        states.append(printed.split()[-1])
    assert states == ["failed", "success"]


def test_a_branch_that_returns_a_bool_fails_on_real_airflow(airflow):
    assert airflow.run(program(branch("params is None"))).tasks["pick"].state == "failed"
