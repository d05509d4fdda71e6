"""Plants secrets, and looks for them in all that any command prints or stores."""

import subprocess
import sys
from string import ascii_letters

import click

from daglint.cli import main
from tests.rules.support import write_project

SECRETS = [
    f"{flower}42x"
    for flower in ["tulip", "aster", "lilac", "peony", "poppy", "daisy", "pansy", "lotus"]
]
SECRETS.append("gh" + "p_" + ascii_letters[:36])
FILES = {
    "dags/etl.py": """
        from airflow import DAG
        from airflow.models import Variable
        from airflow.operators.bash import BashOperator
        import words

        region = Variable.get("region"); password = "§0"
        key = Variable.get("api_key", default_var="§1")
        with DAG("etl", schedule=None):
            # token = "§8"
            BashOperator(task_id="a", bash_command=f"mysql -p§2 {region} < /tmp/a.txt")
            BashOperator(task_id="b", bash_command="ls /srv/in", env={"PGPASSWORD": words.FIRST})
            BashOperator(task_id="c", bash_command="{{ nope }} --password §7")
        if __name__ == "__main__":
            connect(password="§3")  # daglint: ignore[hardcoded-credential, top-level-io]
    """,
    "dags/words.py": 'FIRST, OUT = "§4", "/mnt/share/a"\n',
    "dags/broken.py": 'from airflow import DAG\nconnect(password="§5" oops)\n',
    ".env": "AIRFLOW_VAR_lower_password=§6\nAIRFLOW_CONN_DB=mysql://etl:§6@db\n",
    "daglint.yaml": "variable-sources: [.env]\nselect: [ALL]\n",
}


def planted(text):
    for index, secret in enumerate(SECRETS):
        text = text.replace(f"§{index}", secret)
    return text


def invocations():
    context = click.Context(main)
    for name in main.list_commands(context):
        if (command := main.get_command(context, name)) is None:
            continue
        options = {flag: each for each in command.params for flag in each.opts}
        for flag in {"--output-format", "--export"} & options.keys():
            yield from ([name, flag, choice] for choice in options[flag].type.choices)
        if name == "report":
            yield [name, "--output", "report.html"]
    yield ["check", "--ignore", "hardcoded-credential"]
    yield ["check", "--diff", "--unsafe-fixes"]
    yield ["check", "--write-baseline", "baseline.json"]


def test_no_secret_is_printed_or_stored(monkeypatch):
    root = write_project({name: planted(text) for name, text in FILES.items()})
    monkeypatch.delenv("DAGLINT_CACHE_DIR", raising=False)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(root / "summary.md"))
    outputs = {}
    for arguments in invocations():
        command = [sys.executable, "-m", "daglint", *arguments]
        done = subprocess.run(command, cwd=root, capture_output=True)
        assert done.returncode in (0, 1), (arguments, done.stderr)
        outputs[" ".join(arguments)] = done.stdout + done.stderr
    for path in root.rglob("*"):
        if path.is_file() and (name := path.relative_to(root).as_posix()) not in FILES:
            outputs[name] = path.read_bytes()
    assert any(name.startswith(".daglint_cache/") for name in outputs)
    assert b"var.value" in outputs["check --diff --unsafe-fixes"]
    leaks = [(name, s) for name, data in outputs.items() for s in SECRETS if s.encode() in data]
    assert not leaks
