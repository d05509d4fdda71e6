import pytest

from tests.rules.support import check, lint

HEAD = "import airflow  # a dag\n"
REJECTED = [
    "return 1",
    "return 1  # noqa",
    "# ruff: noqa\nbreak",
    "yield 1",
    "await x",
    "continue",
    "f(a=1, a=2)",
    "f(a=1, b)",
    "f(__debug__=1)",
    "def f(a, a): pass",
    "def f():\n  nonlocal x",
    "def f():\n  x = 1\n  global x",
    "def f():\n  from os import *",
    "async def f():\n  yield 1\n  return 2",
    "from __future__ import annotations",
    "try:\n  pass\nexcept:\n  pass\nexcept A:\n  pass",
    "for x in y:\n  try: pass\n  except* A: break",
    "*a, *b = c",
    "print 'x'",
    "x = 0777",
    "x = 'C:\\Users\\x'",
    "x = b'é'",
    "if x:\n\tpass\n        pass",
    "x = (1,\ny = 2\nz = 3",
    "x = 'open\ny = 2",
    "if x\n    pass\nreturn",
    "def f():\nx = 1",
    "<<<<<<< HEAD\nx = 1\n=======",
    "".join("    " * depth + "for x in y:\n" for depth in range(25)) + "    " * 25 + "pass",
]


@pytest.mark.parametrize("code", REJECTED)
def test_one_finding_on_the_line_that_python_names(code):
    source = f"{HEAD}{code}\n"
    with pytest.raises(SyntaxError) as error:
        compile(source, "example", "exec")
    linted = lint({"dags/a.py": source.encode()}, ("syntax-error", "analysis-limit"))
    assert linted.places == [("dags/a.py", error.value.lineno, "syntax-error")]


@pytest.mark.parametrize(
    "code",
    [
        "type Rows[T] = list[T]",
        "x = f'{y['key']}'",
        "x = t'{y}'",
        "def first[T = int](rows: list[T]) -> T: ...",
        "class A:\n  def f(self):\n    nonlocal __class__",
        "def f():\n  return (await x for x in y)",
        "x = '\\d'",
    ],
)
def test_valid_in_the_newest_python(code):
    check("syntax-error", f"{HEAD}{code}\n")


def test_an_error_after_newer_syntax():
    check("syntax-error", f"{HEAD}type A = int\n\nf(a=1, a=2)  # expect: syntax-error\n")


@pytest.mark.parametrize("neighbours", [{}, {"dags/b.py": HEAD}])
def test_a_long_chain_is_not_too_much_for_ruff(neighbours):
    source = f"{HEAD}{' >> '.join(['a'] * 9_000)}\nreturn  # expect: syntax-error\n"
    check(("syntax-error", "analysis-limit"), {"dags/a.py": source, **neighbours})


def test_a_helper_is_reported_where_it_is_wrong():
    files = {
        "dags/a.py": HEAD + "import lib\n",
        "dags/lib.py": "\nx = 1\ny = = 2  # expect: syntax-error",
    }
    check("syntax-error", files)


@pytest.mark.parametrize(
    ("prefix", "encoding", "ending"),
    [
        ("#", "utf-8-sig", "\n"),
        ("#", "utf-8", "\r\n"),
        ("#", "utf-8", "\r"),
        ("# coding: latin-1", "latin-1", "\n"),
    ],
)
def test_files_as_people_save_them(prefix, encoding, ending):
    source = f"{prefix}\n{HEAD}f('é', a=1, a=2)\n".replace("\n", ending)
    assert lint({"dags/é.py": source.encode(encoding)}, "syntax-error").only.location[1:3] == (
        3,
        13,
    )


def test_bytes_that_cannot_be_decoded():
    assert (
        "UTF-8" in lint({"dags/a.py": HEAD.encode() + b"x = '\xe9'"}, "syntax-error").only.message
    )
