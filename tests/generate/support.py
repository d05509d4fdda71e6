from click.testing import CliRunner

from daglint.cli import main

TEMPLATE = """\
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG({{ id | py }}, schedule=None):
    BashOperator(task_id="greet", bash_command="echo {{ word | default('hello') }}")
"""
VALUES = "a: {id: first}\nb: {id: second, word: bye}\n"


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def generate(*options, template="dag.j2", values="values.yaml", output="dags"):
    arguments = ["generate", template, values, "--output", output, "--no-cache", *options]
    return CliRunner().invoke(main, list(map(str, arguments)))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*") if path.is_file()}
