import pytest

from tests.rules.dependencies.programs import dag
from tests.rules.support import lint

RULE = "list-to-list-dependency"
HEADER = """\
from datetime import datetime
from airflow import DAG
from airflow.operators.empty import EmptyOperator
from airflow.utils.edgemodifier import Label

def op(name):
    return EmptyOperator(task_id=name)

"""
# The code, its edges all to all, and its edges pairwise.
CASES = [
    ("[a, b] >> [c, d]  # one", "ac ad bc bd", "ac bd"),
    ("[a, b] << [c, d]", "ca cb da db", "ca db"),
    ("[a] >> [c, d]", "ac ad", None),
    ("[] >> [c, d]", "", None),
    ("e >> [a, b] >> [c, d] >> op('f')", "ea eb ac ad bc bd cf df", "ea eb ac bd cf df"),
    ("op('s') >> [op('x')] >> [op('y')] >> [op('z')] >> a", "sx xy yz za", "sx xy yz za"),
    ("(  # one\n    e  # two\n    # three\n    >> [a]\n    >> [b]  # four\n)", "ea ab", "ea ab"),
    ("(e >>  # one\n    [a,  # two\n     b] >>\n    [c])", "ea eb ac bc", None),
    ("e \\\n    >> [a] \\\n    >> [b]", "ea ab", "ea ab"),
    ("[op('x')] << [op('y')] >> a", "yx ya", "yx ya"),
    ("if a: [a] << [b] << c", "ba cb", "ba cb"),
    ("last = [a] >> [op('x')]\nlast >> b", "ax xb", "ax xb"),
    ("e >> Label('x') >> [a] >> [b]", "ea ab", "ea ab"),
]
FIXES = [
    (body, safety, {tuple(edge) for edge in edges.split()})
    for body, *both in CASES
    for safety, edges in zip(("unsafe", "manual"), both, strict=True)
    if edges is not None
]


def fixed(body, safety, version):
    source = HEADER + dag(body)
    fixes = lint(source, RULE, version=version).findings[0].fixes
    [fix] = [fix for fix in fixes if fix.safety == safety]
    for edit in sorted(fix.edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        source = source[: edit.start] + edit.text + source[edit.end :]
    return source


@pytest.mark.parametrize("version", ["2.5", "3"])
@pytest.mark.parametrize(("body", "safety", "edges"), FIXES)
def test_fix_settles_and_keeps_comments(body, safety, edges, version):
    source = fixed(body, safety, version)
    assert lint(source, (RULE, "syntax-error"), version=version).findings == []
    assert source.count("#") == body.count("#")
    assert source.count("op('") == body.count("op('") + 5


def test_edges_on_real_airflow(airflow):
    """Before 2.7 there is no `chain_linear`, so expressions are split into statements."""
    expected = {
        fixed(body, safety, version): edges
        for body, safety, edges in FIXES
        for version in ([airflow.version, "2.5"] if airflow.major == 2 else [airflow.version])
    }
    files = airflow.load({f"dag_{n}.py": source for n, source in enumerate(expected)})
    for n, (source, edges) in enumerate(expected.items()):
        assert files[f"dag_{n}.py"].error is None, source
        assert files[f"dag_{n}.py"].dags["example"].edges == edges, source


def test_layout_and_import():
    source = fixed("(\n    e  # first\n    >> [a, b]\n    >> [c, d]\n)", "unsafe", "3")
    assert "from airflow.sdk import chain_linear\n" in source
    assert source.endswith(
        "    chain_linear(\n        e,  # first\n        [a, b],\n        [c, d]\n    )\n"
    )


def test_unequal_lists_are_not_paired():
    assert [fix.safety for fix in lint(HEADER + dag("[a] >> [b, c]"), RULE).only.fixes] == [
        "unsafe"
    ]
