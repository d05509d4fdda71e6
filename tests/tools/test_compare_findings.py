import sys
from pathlib import Path

from tests.rules.support import write_project
from tools.compare_findings import describe, findings

READ = "from airflow.models import Variable\ndag = Variable.get('x')\n"


def test_changes_are_listed_and_counted(tmp_path):
    command, root = Path(sys.executable).with_name("daglint"), tmp_path / "repo"
    write_project({"dags/a.py": READ, "dags/b.py": READ}, root)
    old = findings(command, root, ())
    write_project({"dags/b.py": "# airflow dag\ndef"}, root)
    lines = describe(old, findings(command, root, ()))
    assert sorted(line.split(":")[0] for line in lines[:2]) == [
        "+ repo/dags/b.py",
        "- repo/dags/b.py",
    ]
    assert lines[2:] == [
        "syntax-error: +1 -0",
        "top-level-variable: +0 -1",
        "1 findings are the same.",
    ]
