import json
import re

from daglint.model.summary import GroupSummary, LinkSummary
from daglint.report.graph import dot, mermaid, text
from daglint.report.graph import json as graph_json
from daglint.report.graph.links import resolve_links
from tests.report.support import at, dag, task, view


def link(kind, target, task=None, *tasks):
    return LinkSummary(kind, target, at(), task, tasks)


DAGS = [
    dag("load>merge", "orders", links=(link("produces", "table", 1), link("produces", "log", 0))),
    dag("send", "revenue", links=(link("consumes", "table"), link("trigger", "elsewhere", 0))),
    dag("wait", "stock", links=(link("sensor", "orders", 0, "merge"), link("trigger", None, 0))),
    dag("", None, links=(link("consumes", None),)),
]


def test_links_point_from_what_runs_first():
    assert text.render([], resolve_links(DAGS), view()).splitlines()[2:] == [
        "  orders [load] ──asset log──▶ (no known consumer)",
        "  orders [merge] ──asset table──▶ revenue",
        "  revenue [send] ──trigger──▶ elsewhere (not found here)",
        "  orders [merge] ──sensor──▶ stock [wait]",
        "  stock [wait] ──trigger──▶ (unknown DAG)",
        "  (no known producer) ──asset …──▶ …",
    ]


def test_a_link_stays_within_its_own_deployment():
    dev, prod = (dag("a", "orders", path=f"{name}/dags/orders.py") for name in ("dev", "prod"))
    waits = dag("w", "stock", path="prod/dags/stock.py", links=(link("sensor", "orders", 0),))
    (found,) = resolve_links([dev, prod, waits])
    assert found.upstream.dag is prod


def test_json_names_both_ends():
    data = json.loads(graph_json.render(DAGS, resolve_links(DAGS), view()))
    assert data["dags"][0]["edges"] == [["load", "merge"]] and data["dags"][3]["dag_id"] is None
    sensor = data["links"][3]
    assert sensor["upstream"] == {"dag_id": "orders", "path": "dags/etl.py", "task_ids": ["merge"]}
    assert sensor["downstream"]["task_ids"] == ["wait"]


def test_diagrams_join_tasks_dags_and_assets():
    links = resolve_links(DAGS)
    chart = mermaid.render(DAGS, links, view())
    for line in ("d0t0 --> d0t1", 'x1[("table")]', "x1 -.-> d1", "d0t1 -.->|sensor| d2t0"):
        assert f"  {line}\n" in chart
    assert 'x1 -> d1t0 [style=dashed, label="", lhead=cluster_d1];' in dot.render(
        DAGS, links, view()
    )


def test_a_dag_that_is_not_shown_is_one_node():
    links = [each for each in resolve_links(DAGS) if each.kind == "sensor"]
    chart = mermaid.render([DAGS[2]], links, view())
    assert 'x0(["orders"])' in chart and "x0 -.->|sensor| d0t0" in chart


def test_groups_nest():
    groups = (GroupSummary("a", None, at()), GroupSummary("a.b", "a", at()))
    chart = mermaid.render([dag(tasks=[task("a.b.c", group="a.b")], groups=groups)], [], view())
    assert '    subgraph d0g0["a"]\n' in chart and '      subgraph d0g1["b"]\n' in chart
    assert '        d0t0["c<br>Op"]\n' in chart


MARKUP = 'x"]; <img src=a> `b` __c__ \\N &lt; #35; %%{init}%% $$d$$ fa:fa-user\nend'


def test_markup_in_an_id_stays_text_in_mermaid():
    chart = mermaid.render([dag(tasks=[MARKUP])], [], view())
    (label,) = re.findall(r'^ +d0t0\["(.*)<br>Op"\]$', chart, re.MULTILINE)
    assert not set(re.sub(r"#\d+;", "", label)) & set('"<>`_\\&#%$:;[]')
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == MARKUP.replace("\n", "\\n")


def test_markup_in_an_id_stays_text_in_dot():
    graph = dot.render([dag(tasks=['a"b\\N &lt;\n'])], [], view())
    assert r'd0t0 [label="a\"b\\N &amp;lt;\\n\nOp"];' in graph
