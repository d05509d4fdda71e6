import json

import pytest

from daglint.cli.verdict import FORMATS
from daglint.lint import InternalError, Result, Session
from tests.cli.support import dag_file, read

WARNING = {"dags/a.py": dag_file("a", read("x"))}
ERROR = {"dags/b.py": dag_file("b", "def broken(:")}


@pytest.mark.parametrize(
    ("files", "options", "code"),
    [
        ({"dags/a.py": dag_file("a")}, [], 0),
        (WARNING, [], 1),
        (WARNING, ["--fail-on", "error"], 0),
        (WARNING | {"daglint.yaml": "fail-on: error"}, [], 0),
        (WARNING | {"daglint.yaml": "fail-on: error"}, ["--fail-on", "warning"], 1),
        (ERROR, ["--fail-on", "error"], 1),
        (ERROR, ["--exit-zero"], 0),
    ],
)
def test_exit_codes(project, files, options, code):
    project.write(files)
    done = project.run("check", *options)
    assert (done.exit_code, done.stderr) == (code, "")


def test_json_has_the_promised_members(project):
    project.write(WARNING | ERROR)
    first, second = project.json("check")["findings"]
    place = {"path": "dags/a.py", "line": 7, "column": 5, "end_line": 7, "end_column": 22}
    assert first.items() >= {"rule": "top-level-variable", "severity": "warning", **place}.items()
    assert first.keys() >= {"message", "related", "fixes"}
    assert (second["rule"], second["line"]) == ("syntax-error", 7)


def test_paths_are_relative_to_the_working_directory(project, monkeypatch):
    project.write(WARNING | {"docs/x": ""})
    monkeypatch.chdir("docs")
    assert project.found("../dags") == ["../dags/a.py:7"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--select", "syntax-error"], ["dags/b.py:7"]),
        (["--select", "parse-time, syntax-error"], ["dags/a.py:7", "dags/b.py:7"]),
        (["--ignore", "syntax-error", "--ignore", "parse-time"], []),
        (["--select", "", "--extend-select", "top-level-variable"], ["dags/a.py:7"]),
    ],
)
def test_selection(project, options, expected):
    project.write(WARNING | ERROR)
    assert project.found(*options) == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "dag"], "did you mean `dags`"),
        (["check", "--select", "syntax-eror"], "did you mean `syntax-error`"),
        (["check", "--selct", "x"], "--select"),
        (["check", "--airflow-version", "banana"], "not an Airflow version"),
        (["check", "--jobs", "0"], "--jobs"),
        (["check", "--output-format", "xml"], "sarif"),
        (["check", "--statistics", "--output-format", "sarif"], "--statistics"),
        (["check", "--output-file", "dags"], "cannot write dags"),
        (["check", "-", "dags"], "other paths"),
        (["chek"], "did you mean `check`"),
        (["rule", "syntax-eror"], "did you mean `syntax-error`"),
        (["graph", "--dag-id", "a1"], "did you mean `a`"),
    ],
)
def test_bad_usage_gets_one_line(project, arguments, words):
    project.write(WARNING)
    assert words in project.refusal(*arguments)


def test_stdin_stands_in_for_the_named_file(project):
    helper = "from airflow.sdk import Variable\ndef get():\n    return Variable.get('k')\n"
    project.write({"dags/a.py": dag_file("a"), "dags/lib.py": helper})
    text = dag_file("a", "from lib import get", "unsaved = get()")
    done = project.run("check", "--stdin-filename", "dags/a.py", input=text)
    assert done.exit_code == 1 and "unsaved = get()" in done.stdout and "dags/lib.py" in done.stdout
    assert project.found() == []


def test_stdin_is_decoded_as_python_would(project):
    text = "# coding: latin-1\r\n" + dag_file("a", read("é")).replace("\n", "\r\n")
    done = project.run("check", "-", input=text.encode("latin-1"))
    assert "--> stdin.py:8:5" in done.stdout and 'é = Variable.get("é")' in done.stdout


def test_stdin_that_cannot_be_decoded_is_a_finding(project):
    data = dag_file("a", "# café").encode("cp1252")
    (found,) = project.json("check", "-", input=data)["findings"]
    assert (found["rule"], found["path"], found["line"]) == ("syntax-error", "stdin.py", 7)
    done = project.run("check", "-", "--fix", input=data)
    assert (done.exit_code, done.stdout_bytes) == (1, data) and "byte 0xe9" in done.stderr


def test_output_file_takes_the_result(project):
    project.write(WARNING)
    done = project.run("check", "-o", "out/found.txt", env={"FORCE_COLOR": "1"})
    assert (done.exit_code, done.stdout) == (1, "")
    assert project.text("out/found.txt") == project.run("check").stdout


def test_statistics(project):
    project.write({"dags/a.py": dag_file("a", read("x"), read("y"))})
    assert project.run("check", "--statistics").stdout.startswith("2  warning  top-level-variable")
    assert project.json("check", "--statistics")["statistics"][0]["findings"] == 2


def test_the_summary_counts_what_is_suppressed(project):
    project.write({"dags/a.py": dag_file("a", read("x") + "  # daglint: ignore[parse-time]")})
    assert project.run("check").stdout == "Checked 1 file: no findings.\nNot shown: 1 suppressed.\n"


@pytest.mark.parametrize("command", ["check", "graph"])
def test_finding_no_dag_files_is_said(project, command):
    project.write({"script.py": "print(1)"})
    done = project.run(command)
    assert done.exit_code == 0 and "no DAG files found" in done.stderr


def test_an_internal_error_is_named_and_spares_the_report(project, monkeypatch):
    project.write(WARNING)
    error = InternalError(f"{project.root.as_posix()}/dags/a.py", "some-rule", "KeyError: 1")
    result = Result(project.root.as_posix(), errors=(error,))
    monkeypatch.setattr(Session, "check", lambda *_: result)
    done = project.run("check", "--exit-zero", "--output-format", "json")
    assert done.exit_code == 2 and json.loads(done.stdout)["findings"] == []
    assert "error: internal error in rule some-rule on dags/a.py: KeyError: 1\n" in done.stderr


def test_ci_formats_give_paths_from_the_checkout(project, monkeypatch, tmp_path):
    project.write(WARNING)
    monkeypatch.chdir("dags")
    top, summary = str(project.root), tmp_path / "summary.md"
    env = {"GITHUB_WORKSPACE": top, "CI_PROJECT_DIR": top, "GITHUB_STEP_SUMMARY": str(summary)}
    for name in ("github", "gitlab", "sarif"):
        assert "dags/a.py" in project.run("check", "--output-format", name, env=env).stdout
    assert "| dags/a.py\\:7 | top-level-variable |" in summary.read_text(encoding="utf-8")


def test_no_format_shows_a_secret_that_stands_beside_a_finding(project, tmp_path):
    secret = "".join(["plum", "Tree", "-7731"])
    line = f'db_password = "{secret}"; {read("x")}'
    project.write({"dags/a.py": dag_file("a", line, "for n in x.split(): first >> find(n)")})
    env = {"GITHUB_STEP_SUMMARY": str(project.root / "summary.md")}
    texts = [project.run("graph").output, project.run("check", "--write-baseline", "b.json").output]
    for name in FORMATS:
        for selection in ([], ["--select", "top-level-variable"]):
            texts.append(project.run("check", "--output-format", name, *selection, env=env).output)
            assert "top-level-variable" in texts[-1]
    texts += [project.text("summary.md"), project.text("b.json")]
    assert 'db_password = "*************"' in texts[2]
    assert not any(secret in text for text in texts)


def test_naming_a_dag_file_shows_what_its_arguments_break_in_a_helper(project):
    factory = """\
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG
def make(name, steps):
    with DAG(name, schedule=None) as dag:
        for step in steps:
            EmptyOperator(task_id=step)
    return dag
"""
    caller = "# An airflow dag.\nfrom lib import make\ndag = make({!r}, {!r})\n".format
    project.write({"dags/lib.py": factory})
    project.write({"dags/a.py": caller("a", ["x", "x"]), "dags/b.py": caller("b", ["x", "y"])})
    (found,) = project.json("check", "dags/a.py")["findings"]
    assert (found["rule"], found["path"]) == ("duplicate-task-id", "dags/lib.py")
    assert [(each["path"], each["line"]) for each in found["related"]] == [("dags/a.py", 3)]
    assert project.found("dags/b.py") == []
