import io
import tokenize
from pathlib import Path

import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider

from daglint.source import SourceFile
from daglint.source.walk import children, descendants

SAMPLE = Path(__file__).with_name("syntax_sample.txt").read_text("utf-8")

# libcst counts blank space into these, or leaves a part of them out.
DRAWN_DIFFERENTLY = (
    cst.AsName,
    cst.CompFor,
    cst.CompIf,
    cst.ComparisonTarget,
    cst.IndentedBlock,
    cst.Param,
    cst.Parameters,
    cst.ParamSlash,
    cst.ParamStar,
    cst.SimpleStatementSuite,
    cst.TypeParam,
)


def differences(file):
    wrapper = MetadataWrapper(file.tree, unsafe_skip_copy=True)
    positions, parents = wrapper.resolve(PositionProvider), wrapper.resolve(ParentNodeProvider)
    for node in descendants(file.tree):
        assert file.parent(node) is parents[node]
        if isinstance(node, DRAWN_DIFFERENTLY) or type(node).__name__.startswith("Match"):
            continue
        start, end = positions[node].start, positions[node].end
        expected = file.text[
            (first := file.offset(start.line, start.column + 1)) : file.offset(
                end.line, end.column + 1
            )
        ]
        span = file.span(node)
        if expected.strip() and (span.start, source(file, node).strip()) != (
            first,
            expected.strip(),
        ):
            yield type(node).__name__, start.line, expected, source(file, node)


def source(file, node):
    return file.text[slice(*file.span(node))]


def sources(text, kind):
    file = SourceFile("/a.py", text)
    return [source(file, node) for node in descendants(file.tree) if isinstance(node, kind)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_spans_agree_with_libcst_on_every_kind_of_node(newline):
    file = SourceFile("/a.py", SAMPLE.replace("\n", newline))
    assert file.exact
    assert list(differences(file)) == []


def test_spans_agree_with_libcst_on_airflows_examples(airflow3):
    paths = sorted(path for folder in airflow3.example_dags for path in Path(folder).rglob("*.py"))
    assert len(paths) > 30
    for path in paths:
        file = SourceFile(path.as_posix(), path.read_bytes())
        assert file.exact
        assert list(differences(file)) == [], path


def test_the_walk_reaches_every_name_and_string():
    class Collect(cst.CSTVisitor):
        def on_visit(self, node):
            if isinstance(node, cst.BaseExpression | cst.BaseStatement | cst.BaseSmallStatement):
                seen.add(node)
            return True

    seen = set()
    tree = SourceFile("/a.py", SAMPLE).tree
    tree.visit(Collect())
    assert seen <= set(descendants(tree))


def test_nodes_that_libcst_draws_differently_are_whole_and_tight():
    assert sources("def f(a: int = 1, *b , c): pass", cst.Param) == ["a: int = 1", "*b", "c"]
    assert sources("[a for a in b if c]", cst.CompFor | cst.CompIf) == ["for a in b if c", "if c"]
    text = "match a:\n  case [1, *b] | {2: c}: pass\n"
    assert sources(text, cst.MatchCase | cst.MatchList) == [text[11:-1], "[1, *b]"]


def test_outer_span_adds_parentheses_and_decorators():
    file = SourceFile("/a.py", "x = ( (a) + b  # )\n)\n@d\ndef f(): pass\n")
    value, function = file.tree.body[0].body[0].value, file.tree.body[1]
    assert source(file, value) == "(a) + b"
    assert file.text[slice(*file.outer_span(value))] == "( (a) + b  # )\n)"
    assert file.text[slice(*file.outer_span(function))] == "@d\ndef f(): pass"


def test_comments_are_those_that_python_sees():
    tokens = tokenize.generate_tokens(io.StringIO(SAMPLE).readline)
    file = SourceFile("/a.py", SAMPLE.replace("\n", "\r\n"))
    assert [file.text[start:end] for start, end in file.comments] == [
        token.string for token in tokens if token.type == tokenize.COMMENT
    ]


def test_the_order_of_questions_does_not_matter():
    forwards, backwards = SourceFile("/a.py", SAMPLE), SourceFile("/a.py", SAMPLE)
    last_first = [backwards.span(node) for node in reversed(list(descendants(backwards.tree)))]
    assert [forwards.span(node) for node in descendants(forwards.tree)] == last_first[::-1]


def test_form_feeds_and_unicode_separators_end_no_line():
    file = SourceFile("/a.py", "a = '\u2028'\n\x0c\n\x0cb = 2")
    assert file.exact
    assert file.locate(file.span(file.tree.body[1]))[1:] == (3, 2, 3, 7)


def test_a_long_chain_does_not_overflow():
    file = SourceFile("/a.py", " >> ".join(f"t{i}" for i in range(9000)))
    names = [node for node in descendants(file.tree) if isinstance(node, cst.Name)]
    assert [source(file, name) for name in names] == [f"t{i}" for i in range(9000)]
    assert source(file, file.parent(names[0])) == "t0 >> t1"


def test_the_module_spans_the_file_and_a_foreign_node_has_no_place():
    file = SourceFile("/a.py", "# a\nb\n")
    assert (file.span(file.tree), file.parent(file.tree)) == ((0, 6), None)
    with pytest.raises(LookupError):
        file.span(cst.Name("b"))


def test_the_walk_can_skip_a_kind_of_node():
    tree = SourceFile("/a.py", "f(lambda: a, b)").tree
    names = [n.value for n in descendants(tree, skip={cst.Lambda}) if isinstance(n, cst.Name)]
    assert names == ["f", "b"]
    assert children(tree) == list(tree.body)
