import os

import pytest

from tests.cli.support import Project, dag_file, read

SINCE = ("--changed-since", "main")
QUERY = "    BashOperator(task_id='script', bash_command='scripts/run.sh')"


@pytest.fixture
def branch(project):
    """Every DAG has one finding, and `main` has moved on since this branch left it."""
    project.write(
        {
            "dags/plain.py": dag_file("plain", read("x")),
            "dags/module.py": dag_file("module", read("x"), "import helper"),
            "dags/package.py": dag_file("package", read("x"), "from lib import inner"),
            "dags/template.py": dag_file("template", QUERY, read("x")),
            "dags/helper.py": "import deeper",
            "dags/deeper.py": "A = 1",
            "dags/lib/inner.py": "B = 1",
            "dags/scripts/run.sh": "echo {{ ds }}",
        }
    )
    project.commit()
    project.git("branch", "work")
    project.write({"dags/plain.py": dag_file("plain", read("x"), "# edited on main")})
    project.commit()
    project.git("checkout", "work")
    return project


def files(project, *options):
    return sorted({place.partition(":")[0] for place in project.found(*(options or SINCE))})


def test_changes_on_the_other_branch_do_not_count(branch):
    done = branch.run("check", *SINCE)
    assert done.exit_code == 0 and "Not shown: 4 in unchanged code." in done.stdout


def test_committed_unsaved_and_untracked_changes_all_count(branch):
    branch.write({"dags/né w.py": dag_file("new", read("x"))})
    branch.commit()
    branch.write({"dags/plain.py": dag_file("plain", read("y"))})
    branch.write({"dags/untracked.py": dag_file("untracked", read("x"))})
    assert files(branch) == ["dags/né w.py", "dags/plain.py", "dags/untracked.py"]


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize(
    ("path", "dag"),
    [
        ("dags/helper.py", "dags/module.py"),
        ("dags/deeper.py", "dags/module.py"),
        ("dags/lib/inner.py", "dags/package.py"),
        ("dags/scripts/run.sh", "dags/template.py"),
    ],
)
def test_a_dag_counts_when_what_it_uses_changes(branch, path, dag, deleted):
    if deleted:
        branch.git("rm", path)
    else:
        branch.write({path: branch.text(path) + "\n# edited\n"})
    assert files(branch) == [dag]


def test_it_works_from_a_subfolder(branch, monkeypatch):
    branch.write({"dags/deeper.py": "A = 2"})
    monkeypatch.chdir("dags")
    assert files(branch) == ["module.py"]


def test_a_shallow_clone_is_told_what_to_fetch(branch, monkeypatch, tmp_path):
    branch.commit()
    branch.git("clone", "--depth=1", branch.root.as_uri(), str(tmp_path / "shallow"))
    monkeypatch.chdir(tmp_path / "shallow")
    clone = Project(tmp_path / "shallow")
    message = clone.refusal("check", "--changed-since", "origin/main")
    assert "shallow" in message
    clone.git(*message.split("`git ")[1].split("`")[0].split())
    assert clone.found("--changed-since", "origin/main") == []
    assert "did you mean `origin/main`" in clone.refusal("check", *SINCE)


def test_a_bad_ref_is_refused_and_never_taken_for_an_option(branch):
    assert "does not know `nowhere`" in branch.refusal("check", "--changed-since", "nowhere")
    assert "does not know" in branch.refusal("check", "--changed-since=--output=made")
    assert not (branch.root / "made").exists()


def test_it_needs_a_repository(project):
    assert "needs a git repository" in project.refusal("check", *SINCE)


@pytest.mark.skipif(os.name != "posix", reason="uses a shell script")
def test_the_repositorys_configuration_runs_nothing(branch):
    branch.write({".git/hooks/post-index-change": "#!/bin/sh\ntouch ran\n"})
    (branch.root / ".git/hooks/post-index-change").chmod(0o755)
    branch.write({".gitattributes": "*.py filter=trap diff=trap"})
    for key in ("core.fsmonitor", "filter.trap.clean", "filter.trap.process", "diff.trap.textconv"):
        branch.git("config", key, ".git/hooks/post-index-change")
    branch.git("config", "filter.trap.required", "true")
    os.utime("dags/plain.py", (0, 0))
    branch.write({"dags/deeper.py": "A = 2"})
    assert files(branch) == ["dags/module.py"]
    assert not (branch.root / "ran").exists()
