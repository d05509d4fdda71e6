"""A project in a temporary folder, and the command line run on it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from daglint.cli import main

CHECKOUT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "daglint"]

CLEAN = """\
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Variable

with DAG("{name}", schedule=None):
    first = BashOperator(task_id="first", bash_command="true")
    first >> BashOperator(task_id="second", bash_command="true")
"""


def dag_file(name, *lines):
    """A DAG without findings, and then these lines, the first of which is line 7."""
    return CLEAN.format(name=name) + "".join(f"{line}\n" for line in lines)


def read(key):
    return f'{key} = Variable.get("{key}")'


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def text(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def run(self, *arguments, **options):
        return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--output-format", "json", **options)
        assert done.exit_code in (0, 1), done.stderr
        return json.loads(done.stdout)

    def found(self, *arguments, **options):
        """What `check` reports, as "path:line" strings."""
        findings = self.json("check", *arguments, **options)["findings"]
        return [f"{each['path']}:{each['line']}" for each in findings]

    def refusal(self, *arguments, **options):
        """The one line with which a command gives up."""
        done = self.run(*arguments, **options)
        assert (done.exit_code, done.stdout) == (2, ""), done.output
        (line,) = done.stderr.splitlines()
        return line

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True)

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Change")


def published_copy(folder):
    """A git repository of this checkout's tracked files, as they now stand."""
    for name in filter(None, Project(CHECKOUT).git("ls-files", "-z").stdout.split("\0")):
        if os.path.lexists(CHECKOUT / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name, follow_symlinks=False)
    Project(folder).commit()
    return folder
