import click
import pytest

from daglint.model.finding import Fix, Related
from daglint.report import concise, full, statistics
from daglint.report.outcome import Outcome
from daglint.report.text import coloured
from tests.report.support import at, finding, view


def source_rows(text, location):
    return full.describe(finding(location), view(text)).split("\n")[3:]


def test_a_finding_shows_its_source_path_cost_remedy_and_fixes():
    found = finding(
        at(2, 12, 2, 29, "dags/lib.py"),
        "Variable `k` is read while loading",
        cost="One query on every parse.",
        help="Use a template:\n    {{ var.value.k }}",
        related=(Related(at(1, 5, 1, 11), "called here"),),
        fixes=(Fix("Move the read", "unsafe", (), "It now fails in the task."),),
    )
    shown = view("x = read()", {"dags/lib.py": 'def read():\n    return Variable.get("k")'})
    assert full.render(Outcome([found], files=2, suppressed=3), shown) == (
        """\
warning[some-rule]: Variable `k` is read while loading
 --> dags/lib.py:2:12
  |
2 |     return Variable.get("k")
  |            ^^^^^^^^^^^^^^^^^
  |
 ::: dags/etl.py:1:5
1 | x = read()
  |     ------ called here
  |
  = cost: One query on every parse.
  = help: Use a template:
              {{ var.value.k }}
  = fix: Move the read (--fix --unsafe-fixes)
         It now fails in the task.

Checked 2 files: 1 warning.
Fixable: 1 with `--fix --unsafe-fixes`.
Not shown: 3 suppressed.
"""
    )


@pytest.mark.parametrize(
    ("before", "printed", "cells"),
    [("\t", "    ", 4), ("日本", "日本", 4), ("e\u0301", "e\u0301", 1), ("\x1b[2J", r"\x1b[2J", 7)],
)
def test_the_marks_sit_under_the_span(before, printed, cells):
    column = len(before) + 1
    rows = source_rows(f"{before}bad + 1", at(1, column, 1, column + 3))
    assert rows == [f"1 | {printed}bad + 1", f"  | {' ' * cells}^^^"]


def test_a_very_long_line_is_cut_around_the_span():
    source, marks = source_rows("a" * 5000 + "BAD" + "z" * 5000, at(1, 5001, 1, 5004))
    assert source.startswith("1 | …a") and source.endswith("z…") and len(source) <= 100
    assert source.index("BAD") == marks.index("^^^")


def test_a_span_of_many_lines_shows_both_ends():
    text = "x = call(\n" + "".join(f"    {n},\n" for n in range(6)) + ")"
    assert source_rows(text, at(1, 5, 8, 2)) == [
        "1 |   x = call(",
        "  |  _____^",
        "2 | |     0,",
        "3 | |     1,",
        "... |",
        "8 | | )",
        "  | |_^",
    ]


def test_a_span_that_takes_in_its_line_end_stays_on_that_line():
    assert source_rows("bad\nnext", at(1, 1, 2, 1)) == ["1 | bad", "  | ^^^"]


def test_an_empty_span_at_the_end_of_a_line_is_still_marked():
    assert source_rows("if x", at(1, 5, 1, 5)) == ["1 | if x", "  |     ^"]


def test_a_file_that_cannot_be_read_has_no_snippet():
    text = full.describe(finding(at(path="gone.py")), view())
    assert text == "warning[some-rule]: a problem\n --> gone.py:1:1"


def test_a_long_path_keeps_both_ends_and_counts_the_rest():
    related = tuple(Related(at(n), f"step {n}") for n in range(1, 31))
    text = full.describe(finding(related=related), view("x\n" * 30))
    assert "step 1\n" in text and "23 more places" in text and text.endswith("step 30")


@pytest.mark.parametrize("render", [full.render, concise.render])
def test_nothing_from_a_file_can_steer_the_terminal(render):
    evil = "\x1b]0;title\x07\u202e\r\x9b"
    place = at(path=f"a{evil}.py")
    found = finding(
        place,
        evil + "\n",
        cost=evil,
        help=evil,
        related=(Related(place, evil),),
        fixes=(Fix(evil, "safe", (), evil),),
    )
    text = render(Outcome([found]), view(files={f"a{evil}.py": evil}))
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("render", [full.render, concise.render, statistics.render])
def test_colour_changes_no_text(render):
    outcome = Outcome([finding(at(1, 1, 2, 2), help="Do this."), finding(severity="error")])
    painted = render(outcome, view("ab\ncd", paint=coloured))
    assert "\x1b[" in painted
    assert click.unstyle(painted) == render(outcome, view("ab\ncd"))


def test_statistics_put_the_commonest_rule_first():
    fixable = finding(rule="b", fixes=(Fix("t", "safe", ()),))
    outcome = Outcome([finding(rule="a", severity="error"), fixable, finding(rule="b")])
    lines = statistics.render(outcome, view()).split("\n")
    assert lines[:2] == ["2  warning  b (1 fixable)", "1  error    a"]
