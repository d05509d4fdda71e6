"""What only a real process shows: terminals, pipes, signals, locales and imports."""

import os
import signal
import subprocess
import sys

import pytest

from tests.cli.support import COMMAND, dag_file, read

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")


def on_terminal(command, **env):
    import pty

    reader, writer = pty.openpty()
    environment = os.environ | {"TERM": "xterm", **env}
    process = subprocess.Popen(command, stdout=writer, stderr=writer, env=environment)
    os.close(writer)
    shown = b""
    try:
        while chunk := os.read(reader, 4096):
            shown += chunk
    except OSError:  # how Linux says that the other end has closed
        pass
    os.close(reader)
    process.wait()
    return shown.decode()


@posix
def test_colour_is_for_terminals_that_want_it(project):
    project.write({"dags/a.py": dag_file("a", read("x"))})
    assert "\x1b[" in on_terminal([*COMMAND, "check"])
    assert "\x1b[33m" not in on_terminal([*COMMAND, "check"], NO_COLOR="1")
    assert b"\x1b" not in subprocess.run([*COMMAND, "check"], capture_output=True).stdout


@posix
def test_a_long_run_shows_progress_on_a_terminal_only(project):
    project.write({"dags/a.py": dag_file("a")})
    script = "import daglint.cli.progress as p, daglint.cli as c; p._PATIENCE = 0; c.main()"
    command = [sys.executable, "-c", script, "check", "--no-cache"]
    assert "Analysing" in on_terminal(command)
    assert subprocess.run(command, capture_output=True).stderr == b""


def test_output_is_utf8_in_any_locale(project):
    project.write({"dags/a.py": dag_file("a", read("größe"))})
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    for command, text in (("check", "größe"), ("graph", "●")):
        assert (
            text.encode()
            in subprocess.run([*COMMAND, command], capture_output=True, env=env).stdout
        )


def test_file_names_mean_the_same_in_any_locale(project):
    project.write({"dags/größe.py": dag_file("größe", read("x"))})
    project.run("check", "--write-baseline", "known.json")
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments, code, text in (
        (["check"], 1, "dags/größe.py:7"),
        (["check", "--baseline", "known.json"], 0, "no new findings"),
        (["graph", "--dag-id", "größe"], 0, "dags/größe.py"),
    ):
        done = subprocess.run([*COMMAND, *arguments], capture_output=True, env=env)
        assert done.returncode == code and text.encode() in done.stdout, done.stderr


@posix
@pytest.mark.parametrize("command", ["check", "graph", "rule"])
def test_a_closed_pipe_ends_quietly(project, command):
    project.write({"dags/a.py": dag_file("a", read("x"))})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, command], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
def test_ctrl_c_ends_quietly(project):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*COMMAND, "check", "-"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        **pipes,
    ) as process:
        process.stdin.write(b"#" * 2**20)  # more than a pipe holds, so daglint is now reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(), process.returncode) == (b"", b"", 130)


def test_modules_in_the_checked_folder_are_not_imported(project):
    trap = "open('ran', 'w').close()"
    project.write({f"{name}.py": trap for name in ("click", "libcst", "yaml", "json")})
    project.write({"dags/a.py": dag_file("a"), "daglint.yaml": "airflow-version: 3"})
    assert subprocess.run([*COMMAND, "check"], capture_output=True).returncode == 0
    assert not (project.root / "ran").exists()


def test_an_unchanged_run_imports_no_heavy_library(project):
    project.write({"dags/a.py": dag_file("a", read("x"))})
    command = [sys.executable, "-X", "importtime", "-m", "daglint", "check"]
    subprocess.run(command, capture_output=True)
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert "top-level-variable" in done.stdout and "click" in imported
    assert not imported & {"libcst", "rich", "jinja2", "yaml", "pygls", "daglint_rules"}
