"""Checked code is never executed, and nothing outside the project is read on its say-so."""
# ruff: noqa: E501

import json
import os
import subprocess
import sys

import pytest

from tests.rules.support import write_project

# Records what the process opens, lists, imports and executes, and then runs the command.
AUDITED = """
import atexit, json, sys
events = []
def hook(event, args):
    if event in ("open", "os.listdir", "os.scandir"):
        events.append([event, str(args[0])])
    elif event == "exec":
        events.append([event, getattr(args[0], "co_filename", "")])
sys.addaudithook(hook)
from daglint.lint import Request, analyse
result = analyse(Request(jobs=0, cache=False, select=("ALL",), summaries=True))
print(json.dumps({"events": events, "result": repr(result), "errors": len(result.errors)}))
"""


@pytest.fixture
def project(tmp_path):
    outside, marker = tmp_path / "outside", tmp_path / "ran"
    write_project(
        dict.fromkeys(("a.yaml", "q.sql", "env"), "name: outside_content")
        | {"secret_module.py": "NAME = 'outside_content'"},
        outside,
    )
    leave_mark = f"open({str(marker)!r}, 'w').close()"
    root = write_project(
        {
            **dict.fromkeys(
                ("sitecustomize.py", "conftest.py", "yaml.py", "libcst.py"), leave_mark
            ),
            "dags/helper.py": leave_mark,
            "dags/tag.yaml": f"x: !!python/object/apply:builtins.open [{str(marker)!r}, w]",
            "dags/etl.py": f"""
                import glob, os, subprocess, sys, yaml
                from pathlib import Path
                from airflow import DAG
                from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator as Q
                import helper
                {leave_mark}
                exec({leave_mark!r}); eval({leave_mark!r})
                subprocess.run(["touch", {str(marker)!r}])
                here, out = Path(__file__).parent, {str(outside)!r}
                yaml.unsafe_load(open(here / "tag.yaml"))
                sys.path.insert(0, out)
                sys.path.insert(0, str(here / ".." / ".." / "outside"))
                from secret_module import NAME
                from linked.secret_module import NAME as OTHER
                from ...outside.secret_module import NAME as THIRD
                names = [NAME, OTHER, THIRD, *os.listdir(out), *glob.glob(out + "/*")]
                for path in (out + "/a.yaml", here / "../../outside/a.yaml", here / "linked/a.yaml"):
                    names.append(yaml.safe_load(open(path))["name"])
                with DAG("d", template_searchpath=[out, str(here / "linked")]):
                    for name in names:
                        Q(task_id=name, sql="q.sql")
                    Q(task_id="up", sql="../../outside/q.sql")
                    Q(task_id="call", sql="{{{{ cycler.__init__.__globals__.os.mkdir({str(marker)!r}) }}}}")
            """,
        },
        tmp_path / "project",
    )
    os.symlink(outside, root / "dags" / "linked")
    return root, outside, marker


def test_the_engine_only_reads_and_only_inside_the_project(project):
    root, outside, marker = project
    done = subprocess.run(
        [sys.executable, "-P", "-c", AUDITED], cwd=root, capture_output=True, text=True, check=True
    )
    report = json.loads(done.stdout)
    touched = [(event, os.path.realpath(root / path)) for event, path in report["events"] if path]
    assert ("open", str(root / "dags" / "etl.py")) in touched
    assert [each for each in touched if each[1].startswith(str(outside.resolve()))] == []
    assert [
        path
        for event, path in touched
        if event == "exec" and path.endswith(".py") and path.startswith(str(root))
    ] == []
    assert "outside_content" not in report["result"]
    assert (report["errors"], marker.exists()) == (0, False)


@pytest.mark.parametrize(
    "command",
    ["check --select ALL --fix --unsafe-fixes", "check --airflow-version 3", "graph", "variables"],
)
def test_no_command_runs_the_project(project, command):
    root, _, marker = project
    program = os.path.join(os.path.dirname(sys.executable), "daglint")
    done = subprocess.run([program, *command.split()], cwd=root, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    assert "outside_content" not in done.stdout
    assert not marker.exists()
