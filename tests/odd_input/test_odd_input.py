"""Odd files end with an answer, and cost no other file its check."""

import os

import pytest

from daglint.lint import Request, analyse
from tests.odd_input.programs import HARMLESS, HEAD, PAST_A_LIMIT, UNPARSABLE, files_of
from tests.rules.support import lint, write_project

NEIGHBOUR = {"dags/plain.py": "from airflow.models import Variable\ndag = Variable.get('x')\n"}
ITS_FINDING = ("dags/plain.py", "top-level-variable")


def found(files):
    linted = lint(files | NEIGHBOUR, jobs=1)
    return {(path, rule) for path, _, rule in linted.places}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_says_so(name):
    assert found(files_of(PAST_A_LIMIT[name])) == {ITS_FINDING, ("dags/odd.py", "analysis-limit")}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_strange_file_within_the_limits_is_checked_to_its_end(name):
    files = files_of(HARMLESS[name])
    last = "\nfrom airflow.models import Variable\nlast = Variable.get('last')\n"
    files = files | {"dags/odd.py": files["dags/odd.py"] + last}
    assert found(files) == {ITS_FINDING, ("dags/odd.py", "top-level-variable")}


@pytest.mark.parametrize("name", UNPARSABLE)
def test_a_file_that_is_not_python_3_is_a_finding(name):
    assert found(files_of(UNPARSABLE[name])) == {ITS_FINDING, ("dags/odd.py", "syntax-error")}


def test_symlink_loops_end(tmp_path):
    walk = "import glob, os\nx = list(os.walk(os.path.dirname(__file__)))\n"
    walk += "y = glob.glob(os.path.dirname(__file__) + '/**/*.py', recursive=True)\n"
    root = write_project({"dags/odd.py": HEAD + walk} | NEIGHBOUR, tmp_path)
    for name, target in (("up", root), ("here", root / "dags"), ("self.py", "self.py")):
        os.symlink(target, root / "dags" / name)
    result = analyse(Request((str(root),), cache=False))
    assert [each.rule for each in result.findings] == ["top-level-variable"]
