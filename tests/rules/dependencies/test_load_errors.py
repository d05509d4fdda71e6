"""list-to-list-dependency, invalid-dependency and dependency-cycle, beside real Airflow."""

import pytest

from tests.rules.dependencies.programs import HEADER, dag, program
from tests.rules.support import lint

LISTS, INVALID, CYCLE = RULES = (
    "list-to-list-dependency",
    "invalid-dependency",
    "dependency-cycle",
)
TASK = "@task\ndef work(x=1): ...\n"
OTHER = "other = DAG('other', schedule=None)\n"
UNSURE = "Variable.get('flag', '')"
REJECTED = [
    (LISTS, "[a, b] >> [c, d]"),
    (LISTS, "(a, b) << [c, d]"),
    (LISTS, "a >> [b, c] >> [d, e]"),
    (LISTS, "[op(n) for n in 'xy'] >> list({'k': a}.values())"),
    (LISTS, "def make(*names): return [op(n) for n in names]\nmake('x') >> make('y') + [a]"),
    (LISTS, "@task_group\ndef pair(): return [op('x'), op('y')]\npair() >> [a, b]"),
    (LISTS, f"[op(n) for n in {UNSURE}] >> [a]"),
    (INVALID, TASK + "a >> work"),
    (INVALID, TASK + "a >> [b, work]"),
    (INVALID, TASK + "work.partial(x=1) >> a"),
    (INVALID, "@task_group\ndef group(): op('x')\na >> group"),
    (INVALID, "def make(): op('x')\na >> make()"),
    (INVALID, "def make(): ...\na >> make"),
    (INVALID, "a >> chain(b, c)"),
    (INVALID, "a >> {b, c}"),
    (INVALID, "a >> (op(n) for n in 'xy')"),
    (INVALID, "a >> {'k': b}.values()"),
    (INVALID, "a.set_downstream([[b, c], d])"),
    (INVALID, "a >> 'b'"),
    (INVALID, "dag >> a"),
    (INVALID, "chain([a, b], [c, d, e])"),
    (INVALID, "chain_linear([a, b])"),
    (INVALID, "chain_linear(a, Label('x'), b)"),
    (INVALID, "cross_downstream(a, [b, c])"),
    (INVALID, OTHER + "a >> op('x', dag=other)"),
    (CYCLE, "a >> a"),
    (CYCLE, "a >> [b, c] >> d\nd >> a"),
    (CYCLE, TASK + "first = work()\nwork(first) >> first"),
    (CYCLE, "with TaskGroup('g') as g: op('x')\na >> g >> a"),
]
ACCEPTED = [
    "a >> [b, c] >> d >> (e,)",
    "[a, b] >> Label('x') >> [c, d]",
    "chain(a, [b, c], [d, e])\nchain([a, b], [[c, d], e])",
    "cross_downstream({a, b}, [c, d])\nchain_linear({a}, [b, c], e)",
    "try: [a] >> [b]\nexcept TypeError: a >> b",
    f"x = [a] if {UNSURE} else a\nx >> [b]",
    f"last = None\nfor n in {UNSURE}:\n    if len(n) > 1: last >> op(n)",
    "def link(x, y):\n    if isinstance(x, list): cross_downstream(x, y)\n    else: x >> y\n"
    "link([a], [b])",
    "def link(x, y):\n    if hasattr(x, 'task_id'): x >> y\nlink([a], [b])",
    f"if {UNSURE}: a >> b\nelse: b >> a",
    f"flag = {UNSURE}\nif flag: a >> b\nif not flag: b >> a",
    f"x, y = (a, b) if {UNSURE} else (b, a)\nx >> y",
]
NO_DAG = HEADER + "op('a') >> op('b')\n"
BAD = [(rule, program(body)) for rule, body in REJECTED] + [(INVALID, NO_DAG)]


@pytest.mark.parametrize(("rule", "source"), BAD, ids=range(len(BAD)))
def test_rejected(rule, source):
    found = lint(source, RULES).only
    assert (found.rule, found.location.line) == (rule, source.count("\n"))
    assert "does not load" in found.cost or "import error." in found.cost


@pytest.mark.parametrize("body", ACCEPTED)
def test_accepted(body):
    assert lint(program(body), RULES).findings == []


def test_real_airflow_agrees(airflow):
    bad = {f"bad_{n}.py": source for n, (_, source) in enumerate(BAD)}
    good = {f"good_{n}.py": program(body) for n, body in enumerate(ACCEPTED)}
    assert set(airflow.load(bad | good).errors) == set(bad)


@pytest.mark.parametrize(
    "function",
    ["def wire(x, y):\n    [x] >> [y, y]", "def wire(x: list, y: list[int]):\n    x >> y"],
)
def test_in_a_function_that_nothing_calls(function):
    assert "whenever it runs" in lint(HEADER + function, RULES).only.cost


def test_both_forms_are_written_out_with_their_edges():
    linted = lint(program("e >> [c, d] << [a, b]"), LISTS)
    assert linted.marked(linted.only) == "[c, d] << [a, b]"
    assert (
        "`cross_downstream([a, b], [c, d])` makes a → c, a → d, b → c, b → d." in linted.only.help
    )
    assert "`chain([a, b], [c, d])` makes a → c, b → d." in linted.only.help


def test_airflow_1_takes_any_iterable():
    assert lint(program("dag >> a >> {b, c}"), RULES, version="1.10").findings == []


def test_a_cycle_is_shown_edge_by_edge():
    found = lint(program("a >> b\nb >> c\nc >> a"), CYCLE).only
    assert found.message.endswith("a → b → c → a")
    assert [place.message for place in found.related] == ["a → b", "b → c"]


def test_a_cycle_of_9000_tasks():
    body = "steps = [op(f't{n}') for n in range(9000)]\nchain(*steps)\nsteps[-1] >> steps[0]"
    assert "t8999 → t0" in lint(HEADER + dag(body, tasks=""), CYCLE).only.message
