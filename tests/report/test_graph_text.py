import random
from collections import defaultdict

import pytest

from daglint.model.summary import GapSummary
from daglint.report.graph import text
from tests.report.support import at, dag, task, view


def drawn(summary, source=""):
    return text.render([summary], [], view(source))


def read_edges(picture):
    """Follow the lines as a reader would, and give the edges that they show."""
    edges, lanes, step, sources, above = set(), defaultdict(set), set(), set(), ""
    for row in picture.splitlines()[2:]:
        cells = row[2:].split(" t")[0].rstrip(" ┌└") if "Op" in row else row[2:]
        name = row.split()[-2] if "Op" in row else None
        joined = [n for n, cell in enumerate(cells[::2]) if cell in "├┤┼╰╯┴"]
        if "●" in cells:
            own = cells.index("●") // 2
            if above[2 * own : 2 * own + 1] != "●":
                joined.append(own)
            sources = set().union(*(lanes[n] for n in joined))
            step = lanes[own] = set()
        elif name is None and joined:
            lanes[joined[0]] |= lanes[joined[1]]
        if name:
            step.add(name)
            edges |= {(source, name) for source in sources}
        for n in list(lanes):
            if cells[2 * n : 2 * n + 1] in ("", *" ─╰╯┴"):
                del lanes[n]
        above = cells
    return edges


@pytest.mark.parametrize("seed", range(200))
def test_the_picture_shows_exactly_the_edges(seed):
    chance = random.Random(seed)
    names = [f"t{n}" for n in range(chance.randint(2, 11))]
    density = chance.choice([0.15, 0.3, 0.6])
    edges = {
        (a, b) for n, a in enumerate(names) for b in names[n + 1 :] if chance.random() < density
    }
    chance.shuffle(names)
    picture = drawn(dag(" ".join(map(">".join, sorted(edges))), tasks=names))
    assert read_edges(picture) == edges, picture


def test_tasks_with_the_same_neighbours_share_a_node():
    assert drawn(dag("s>a s>b s>c a>e b>e c>e s>audit", schedule="@daily")) == (
        """\
etl  dags/etl.py:1 · 6 tasks · schedule @daily

  ●     s      Op
  │
  ├─● ┌ a      Op
  │ │ ├ b      Op
  │ │ └ c      Op
  │ │
  │ ●   e      Op
  │
  ●     audit  Op
"""
    )


def test_a_hundred_parallel_chains_stay_narrow():
    picture = drawn(dag(" ".join(f"t>ta{n} ta{n}>tb{n} tb{n}>tz" for n in range(100))))
    assert max(map(len, picture.splitlines()[1:])) < 20
    assert len(read_edges(picture)) == 300


def test_a_tangle_is_listed_instead_of_drawn():
    picture = drawn(dag(" ".join(f"a{n}>z a{n}>b{n} z>b{n}" for n in range(20))))
    assert "●" not in picture and "    after a0, z\n" in picture


def test_a_chain_of_thousands_needs_no_recursion():
    assert drawn(dag(" ".join(f"t{n}>t{n + 1}" for n in range(5000)))).count("●") == 5001


def test_a_cycle_is_named_where_it_closes():
    assert "c  Op  cycle: back to a" in drawn(dag("a>b b>c c>a"))


def test_a_partial_graph_shows_the_line_that_was_not_worked_out():
    partial = dag("a", gaps=(GapSummary(at(2), "a loop over unknown values"),))
    picture = drawn(partial, "\n    for name in fetch():")
    assert picture.startswith("etl  dags/etl.py:1 · 1 task  partial\n")
    assert picture.endswith(
        "dags/etl.py:2: a loop over unknown values\n      for name in fetch():\n"
    )


def test_what_is_special_about_a_task_follows_its_operator():
    tasks = [task("g.a", group="g", mapped=True), task("b", group="g", role="teardown")]
    picture = drawn(dag(tasks=tasks))
    assert "g.a  Op (mapped)\n" in picture and "b    Op (teardown, in group g)\n" in picture
