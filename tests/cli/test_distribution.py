"""daglint as users get it: from a wheel, from a git URL, by pre-commit, and as an Action."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.cli.support import CHECKOUT, COMMAND, Project, dag_file, read

SCRIPTS = "Scripts" if os.name == "nt" else "bin"
HELPER = "from airflow.sdk import Variable\ndef get():\n    return Variable.get('shared')\n"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def uv(*arguments):
    done = run(sys.executable, "-m", "uv", *arguments)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout(project, published, tmp_path, source):
    requirement = f"git+{published.as_uri()}"
    if source == "wheel":
        uv("build", "--python", sys.executable, "--out-dir", tmp_path / "dist", published)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", requirement)
    shutil.copytree(published / "examples/shop", project.root, dirs_exist_ok=True)
    sources = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, [published, published / "rules"]))
    }
    for command, word in (("check", "hardcoded-credential"), ("graph", "stage.refunds")):
        done = run(tmp_path / "env" / SCRIPTS / "daglint", command, "--no-cache")
        assert word in done.stdout and done.stderr == ""
        assert done.stdout == run(*COMMAND, command, "--no-cache", env=sources).stdout


@pytest.fixture(scope="module")
def hook_home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def hook(project, published, hook_home):
    """Runs a hook with real pre-commit, on what is staged unless told otherwise."""
    revision = Project(published).git("rev-parse", "HEAD").stdout.strip()
    hooks = [{"id": name} for name in ("daglint", "daglint-fix", "daglint-project")]
    hooks.append({"id": "daglint-generate", "args": ["t.j2", "v.yaml", "--output", "dags/made"]})
    config = {"repos": [{"repo": str(published), "rev": revision, "hooks": hooks}]}
    project.write({".pre-commit-config.yaml": json.dumps(config)})
    project.commit()

    def run_hook(*arguments):
        project.git("add", "-A")
        env = os.environ | {"PRE_COMMIT_HOME": str(hook_home)}
        return run(sys.executable, "-m", "pre_commit", "run", *arguments, env=env)

    return run_hook


def places(done):
    assert done.returncode == 1, done.stdout
    return re.findall(r"--> (\S+)", done.stdout)


def test_the_hook_finds_the_same_however_files_are_batched(project, hook):
    files = {f"dags/{n}.py": dag_file(n, "from lib import get", "get()", read(n)) for n in "ab"}
    project.write(files | {"dags/lib.py": HELPER, "tests/test_a.py": dag_file("t", read("t"))})
    together = places(hook("daglint", "--all-files"))
    apart = {place for name in files for place in places(hook("daglint", "--files", name))}
    assert sorted(apart) == together and len(together) >= 3
    assert hook("daglint", "--files", "tests/test_a.py").returncode == 0


def test_a_template_triggers_the_hook(project, hook):
    task = "    BashOperator(task_id='script', bash_command='run.sh')"
    project.write({"dags/a.py": dag_file("a", task), "dags/run.sh": "echo {{ ds }}"})
    project.commit()
    project.write({"dags/run.sh": "echo {{ ds }"})
    assert "template-syntax" in hook("daglint").stdout


def test_settings_trigger_the_hook(project, hook):
    project.write({"daglint.yaml": "selct: []"})
    assert "did you mean `select`" in hook("daglint").stdout


def test_only_the_project_hook_reports_untouched_files(project, hook):
    project.write({"dags/old.py": dag_file("old", read("x"))})
    project.commit()
    project.write({"dags/new.py": dag_file("new")})
    assert hook("daglint").returncode == 0
    assert places(hook("daglint-project")) == ["dags/old.py:7:5"]


def test_the_fix_hook_rewrites_a_file(project, hook):
    task = '    BashOperator(task_id="t", bash_command="echo " + Variable.get("k") + " done")'
    project.write({"dags/a.py": dag_file("a", task)})
    assert "files were modified" in hook("daglint-fix").stdout
    assert "{{ var.value.k }}" in project.text("dags/a.py")
    assert hook("daglint-fix").returncode == 0


def test_the_generate_hook_notices_stale_files(project, hook):
    project.write({"t.j2": dag_file("{{ name }}"), "v.yaml": "one: {name: one}"})
    assert "missing" in hook("daglint-generate").stdout
    assert project.run("generate", "t.j2", "v.yaml", "--output", "dags/made").exit_code == 0
    assert hook("daglint-generate").returncode == 0


def test_the_hook_manifest_has_both_names():
    dotted = CHECKOUT / ".pre-commit-hooks.yaml"
    assert not dotted.is_symlink() and (CHECKOUT / "pre-commit-hooks.yaml").samefile(dotted)


ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())


def test_the_action_pastes_nothing_into_a_script():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts and not any("${{" in script for script in scripts)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_action_takes_its_inputs_as_text(project):
    odd = "dags/$(touch ran) a;b"
    project.write({f"{odd}/a.py": dag_file("a", read("x")), "dags/b.py": dag_file("b", read("y"))})
    given = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
    given |= {"paths": f"{odd}\n\n", "sarif-file": "`touch ran`.sarif"}
    step = ACTION["runs"]["steps"][-1]
    env = {
        name: given[found[1]]
        for name, value in step["env"].items()
        if (found := re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value))
    }
    env["DAGLINT"] = str(Path(sys.executable).with_name("daglint"))
    done = run("bash", "-eo", "pipefail", "-c", step["run"], env=os.environ | env)
    assert done.returncode == 1 and done.stdout.count("::warning file=") == 1
    assert len(json.loads(project.text("`touch ran`.sarif"))["runs"][0]["results"]) == 1
    assert not (project.root / "ran").exists()
