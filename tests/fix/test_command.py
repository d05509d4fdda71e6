"""`--fix` and `--diff`, and the loop behind them."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from daglint.fix.splice import splice
from daglint.lint import fixing_files
from daglint.lint.fixing import Fixer, safe_edits
from daglint.source import SourceFile
from tests.fix.support import session_for
from tests.rules.support import write_project

SOURCE = """\
from airflow import DAG
from airflow.models import Variable
from airflow.operators.bash import BashOperator

with DAG("café", schedule=None):
    BashOperator(task_id="a", bash_command="ls " + Variable.get("a"))
    BashOperator(task_id="b", bash_command="ls " + Variable.get("b"))
"""
FIXED = """\
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("café", schedule=None):
    BashOperator(task_id="a", bash_command="ls {{ var.value.a }}")
    BashOperator(task_id="b", bash_command="ls {{ var.value.b }}")
"""


def daglint(root, *arguments, stdin=None):
    command = [sys.executable, "-m", "daglint", "check", "--airflow-version", "2", *arguments]
    return subprocess.run(command, cwd=root, input=stdin, capture_output=True, check=False)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"# coding: latin-1\n{text}".replace("    ", "\t").rstrip().encode("latin-1"),
    ],
)
def test_bytes_mode_and_links_are_kept(saved):
    root = write_project({"dags/notes.txt": "", "shared/real.txt": saved(SOURCE)})
    real, link = root / "shared/real.txt", root / "dags/a.py"
    link.symlink_to(real)
    real.chmod(0o750)
    for _ in range(2):
        assert daglint(root, "--fix").returncode == 0
        assert real.read_bytes() == saved(FIXED)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o750
    assert daglint(
        root, "--fix", "--stdin-filename", "dags/a.py", stdin=saved(SOURCE)
    ).stdout == saved(FIXED)


def test_only_named_and_writable_files_change():
    root = write_project({f"dags/{n}.py": SOURCE.replace("café", n) for n in "abc"})
    (root / "dags/b.py").chmod(0o444)
    done = daglint(root, "--fix", "dags/a.py", "dags/b.py")
    assert done.returncode == 1
    assert b"dags/b.py was not fixed: it is read-only" in done.stderr
    assert ["Variable" in (root / f"dags/{n}.py").read_text() for n in "abc"] == [False, True, True]


def test_a_diff_changes_nothing_and_masks_secrets():
    secret = "Zq7" + "rT2vLx9w"
    source = SOURCE.replace('get("b")', f'get("db_password", "{secret}")')
    root = write_project({"dags/a.py": source})
    done = daglint(root, "--diff")
    assert done.returncode == 1
    assert b'+    BashOperator(task_id="a", bash_command="ls {{ var.value.a }}")\n' in done.stdout
    assert secret.encode() not in done.stdout + done.stderr
    assert (root / "dags/a.py").read_bytes() == source.encode()


def test_a_file_that_changed_meanwhile_is_left(tmp_path):
    path = tmp_path / "a.py"
    path.write_text("b = 2\n")
    assert (
        fixing_files.save(SourceFile(str(path), b"a = 1\n"), "") == "it changed since it was read"
    )
    assert path.read_text() == "b = 2\n"


def test_the_owner_is_kept(tmp_path, monkeypatch):
    path, owners = tmp_path / "a.py", []
    path.write_bytes(b"a = 1\n")
    before = path.stat()
    monkeypatch.setattr(os, "chown", lambda _, *owner: owners.append(owner))
    assert fixing_files.save(SourceFile(str(path), b"a = 1\n"), "a = 2\n") is None
    assert owners == [(before.st_uid, before.st_gid)]


def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = tmp_path / "a.py"
    path.write_bytes(b"a = 1\n")
    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fixing_files.save(SourceFile(str(path), b"a = 1\n"), "a = 2\n")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("a.py", b"a = 1\n")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('"ls {{ var.value.b }}" +', "would not parse"),
        ('"ls {{ var.value.c }}"', "arguments would change"),
        ('"ls {{ var.value.b }}"); BashOperator(task_id="c"', "graph would change"),
        ('"ls " + Variable.get("b" )', "finding would remain"),
    ],
)
def test_only_the_faulty_fix_is_dropped(text, reason):
    def spoilt(result):
        for found in result.findings:
            (fix,) = found.fixes
            if "`b`" in found.message:
                fix = replace(fix, edits=(replace(fix.edits[-1], text=text),))
            yield replace(found, fixes=(fix,))

    with session_for(write_project(SOURCE)) as session:
        fixer = Fixer(session, session.check, spoilt, bool)
        fixer.run(session.check())
    assert list(fixer.texts.values()) == [
        SOURCE.replace('" + Variable.get("a")', '{{ var.value.a }}"')
    ]
    assert [reason in why for _, why in fixer.refused] == [True]


def test_safe_edits_for_unsaved_text():
    root = write_project(FIXED)
    path = (root / "dags/example.py").as_posix()
    with session_for(root) as session:
        session.set_overlay(path, SOURCE)
        assert splice(SOURCE, safe_edits(session, path)) == FIXED
        assert session.workspace.document(path).text == SOURCE
