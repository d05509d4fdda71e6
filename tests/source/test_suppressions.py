import pytest

from daglint.source import SourceFile, TextFile


def suppressions(text):
    return SourceFile("/a.py", text.replace("§", "# daglint: ignore[x]")).suppressions


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a\nb  §\nc", (2, 2)),
        ("a\n§\nb = f(\n  1,\n)\nc", (3, 5)),
        ("b = f(\n  1,  §\n)\nc", (1, 3)),
        ("b = f(\n  §\n  1,\n)\nc", (1, 4)),
        ("b = '''\n'''  §\nc", (1, 2)),
        ("§\n# why\nb", (3, 3)),
        ("§\n\nb", (1, 1)),
        ("a\n§", (2, 2)),
        ("§\nwith f(\n  1\n) as g:\n  a", (2, 4)),
        ("with (\n  a,  # b:\n):  §\n  a", (1, 3)),
        ("§\n@d(\n  1)\ndef f(\n  a\n):\n  a", (2, 6)),
        ("@d\ndef f():  §\n  a", (1, 2)),
        ("def f():\n  §\n  a\n  b", (3, 3)),
        ("def f():\n  a\n  §\nb", (4, 4)),
        ("if a:  §\n  b\nelse:\n  c", (1, 1)),
        ("if a:\n  b\n§\nelif c:\n  d", (4, 4)),
        ("try:\n  a\nexcept B:  §\n  c", (3, 3)),
        ("if a: f(\n  1)  §\nb", (1, 2)),
        ("match a:\n  case 1:  §\n    b", (2, 2)),
        ("a  # noqa: E1  §", (1, 1)),
    ],
)
def test_lines_covered(text, lines, newline):
    (found,) = suppressions(text.replace("\n", newline))
    assert (found.first_line, found.last_line) == lines


@pytest.mark.parametrize("text", ["a = '§'", "'''\n§\n'''", "f'{a} §'", "# see daglint: ignore[x]"])
def test_only_comments_that_start_with_the_directive_count(text):
    assert suppressions(text) == ()


def test_rules_reason_and_places():
    (found,) = suppressions("a  #daglint:ignore[one, two-b] it is cheap \r\n")
    assert (found.scope, found.rules, found.reason) == (
        "statement",
        ("one", "two-b"),
        "it is cheap",
    )
    assert found.location[1:] == (1, 4, 1, 43)
    assert [place[1:] for place in found.rule_locations] == [(1, 20, 1, 23), (1, 25, 1, 30)]


def test_a_directive_without_rules_is_kept_to_be_reported():
    assert suppressions("a  # daglint: ignore")[0].rules == ()


def test_a_file_directive_works_even_where_the_file_does_not_parse():
    (found,) = suppressions("print 'a'\n# daglint: ignore-file[syntax-error]\n")
    assert (found.scope, found.covers(1)) == ("file", True)


def test_templates_take_directives_in_their_own_comments():
    text = "{# daglint: ignore[a] #}\n{{ b }}\n{{ c }} -- daglint: ignore[d]\n"
    found = TextFile("/a.sql", text).suppressions
    assert [(s.rules, s.first_line, s.last_line) for s in found] == [(("a",), 2, 2), (("d",), 3, 3)]
