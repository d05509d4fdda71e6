"""Lints a snippet, or a small project, in this process."""

import atexit
import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent

from daglint.lint import Request, Result, analyse
from daglint.lint.manual import MAIN_FILE

EXPECT = re.compile(r"(?:#|--) expect: ([\w-]+(?:, *[\w-]+)*)")


@dataclass
class Linted:
    root: Path
    result: Result

    @property
    def findings(self):
        return list(self.result.findings)

    @property
    def only(self):
        """The one finding."""
        assert len(self.findings) == 1, self.describe()
        return self.findings[0]

    @property
    def places(self):
        """The relative path, line and rule of each finding."""
        return [(*self.place(finding), finding.rule) for finding in self.findings]

    def place(self, item):
        """The relative path and line of a finding or of a related place."""
        return Path(item.location.path).relative_to(self.root).as_posix(), item.location.line

    def marked(self, item):
        """The source text that a finding or a related place spans."""
        path, line, column, end_line, end_column = item.location
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")[line - 1 : end_line]
        lines[-1] = lines[-1][: end_column - 1]
        return "\n".join(lines)[column - 1 :]

    def describe(self):
        return "\n".join(
            "{}:{}: {}: {}".format(*place, finding.message)
            for place, finding in zip(self.places, self.findings, strict=True)
        )


@cache
def _scratch():
    folder = tempfile.mkdtemp(prefix="daglint-tests-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def write_project(files, root=None):
    """Write a snippet as `dags/example.py`, or a dict of files. Text is dedented; bytes are not."""
    root = Path(root or tempfile.mkdtemp(dir=_scratch())).resolve()
    for name, content in (files if isinstance(files, dict) else {MAIN_FILE: files}).items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = dedent(content).removeprefix("\n").encode()
        path.write_bytes(content)
    return root


def lint(files, select=None, *, version="2", settings=None, paths=(".",), **request):
    """Lint with the rules in `select`, one name or several; by default, those that are on.

    `version=None` leaves the Airflow version to be detected. `settings` is a `daglint.yaml`.
    A snippet must mention `airflow` and `dag`, or it is not a DAG file and nothing checks it.
    """
    root = write_project(files)
    if settings is not None:
        write_project({"daglint.yaml": settings}, root)
    names = (select,) if isinstance(select, str) else select and tuple(select)
    options = {"jobs": 0, "cache": False, "summaries": True, "secret_edits": True} | request
    named = tuple(str(root / path) for path in paths)
    result = analyse(Request(named, airflow_version=version, select=names, **options))
    errors = [
        e for e in result.errors if names is None or e.rule in (None, *names) or "ALL" in names
    ]
    assert not errors, "\n".join(f"{e.path} {e.rule}: {e.message}\n{e.traceback}" for e in errors)
    assert result.named or isinstance(files, dict), "no file was checked: mention airflow and dag"
    return Linted(root, result)


def check(select, files, **options):
    """Lint, and assert that findings lie on exactly the lines marked `# expect: rule, rule`."""
    linted = lint(files, select, **options)
    expected = [
        (name, number, rule.strip())
        for name in (files if isinstance(files, dict) else [MAIN_FILE])
        for number, line in enumerate((linted.root / name).read_bytes().splitlines(), 1)
        for marker in EXPECT.findall(line.decode(errors="replace"))
        for rule in marker.split(",")
    ]
    assert sorted(linted.places) == sorted(expected), (
        f"expected {sorted(expected)}, found:\n{linted.describe() or 'nothing'}"
    )
    return linted
