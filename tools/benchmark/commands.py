"""The ways in which users call daglint."""

import shutil
import sys
from itertools import count
from pathlib import Path

from tools.benchmark.measure import Case, measure

DAGLINT = str(Path(sys.executable).with_name("daglint"))
COLD = "check, cold"


def cases(folder: Path, dag_file: Path, scratch: Path) -> list[Case]:
    """`dag_file` is the one that gets edited, or checked alone."""
    check = [DAGLINT, "check", "--output-format", "concise"]
    original, edits = dag_file.read_bytes(), count()

    def forget() -> None:
        shutil.rmtree(folder / ".daglint_cache", ignore_errors=True)

    def warm() -> None:
        measure(Case("warm-up", check), folder)

    def edit() -> None:
        warm()
        dag_file.write_bytes(original + b"\nedited = %d\n" % next(edits))

    return [
        Case(COLD, check, forget),
        Case("check, unchanged", check, warm),
        Case("check, one edit", check, edit),
        Case("hook, one edit", [DAGLINT, "check", "--force-exclude", str(dag_file)], edit),
        Case("graph, cold", [DAGLINT, "graph"], forget),
        Case("variables, unchanged", [DAGLINT, "variables"], warm),
        Case("report, unchanged", [DAGLINT, "report", "--output", str(scratch / "r.html")], warm),
        Case("check one file, cold", [*check, str(dag_file)], forget),
        Case("fix (--diff), cold", [*check, "--diff"], forget),
    ]
