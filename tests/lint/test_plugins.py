import json
import os
import subprocess
import sys
from pathlib import Path

from daglint.lint.manual import examples
from tests.rules.support import write_project

REPOSITORY = Path(__file__).parents[2]
EXAMPLE = REPOSITORY / "examples/plugin"
RULE = (EXAMPLE / "acme/too_many_retries.py").read_text(encoding="utf-8")


def check(root, *arguments, **environment):
    command = [sys.executable, "-m", "daglint", "check", "--output-format=json", *arguments]
    return subprocess.run(command, cwd=root, env=os.environ | environment, capture_output=True)


def test_the_example_plugin_installs_and_runs(tmp_path):
    install = ["pip", "install", "--quiet", "--python", sys.executable, "--target", tmp_path]
    subprocess.run([sys.executable, "-m", "uv", *install, EXAMPLE], check=True)
    for example in examples(RULE):
        output = check(
            write_project(example.files), "--select=acme", PYTHONPATH=str(tmp_path)
        ).stdout
        rules = [found["rule"] for found in json.loads(output)["findings"]]
        assert rules == (["too-many-retries"] if example.kind == "bad" else [])


def test_the_manual_shows_the_example_plugin():
    assert RULE in (REPOSITORY / "docs/writing-a-rule.md").read_text(encoding="utf-8")


def test_the_checked_repository_cannot_supply_a_plugin():
    root = write_project(
        {
            "dags/a.py": "import airflow  # a dag",
            "local.py": "open('ran', 'w')",
            "local-1.dist-info/METADATA": "Name: local\nVersion: 1\n",
            "local-1.dist-info/entry_points.txt": "[daglint.rules]\nlocal = local\n",
        }
    )
    assert json.loads(check(root).stdout)["findings"] == []
    assert not (root / "ran").exists()


def test_a_plugin_that_does_not_load_is_an_internal_error():
    site = write_project(
        {
            "broken.py": "1 / 0",
            "broken-1.dist-info/METADATA": "Name: broken\nVersion: 1\n",
            "broken-1.dist-info/entry_points.txt": "[daglint.rules]\nbroken = broken\n",
        }
    )
    process = check(write_project("import airflow  # a dag\nreturn"), PYTHONPATH=str(site))
    assert (process.returncode, len(json.loads(process.stdout)["findings"])) == (2, 1)
    assert b"broken" in process.stderr
