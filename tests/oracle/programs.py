"""Seeded, randomly composed Airflow projects. See docs/testing.md."""

import ast
from dataclasses import dataclass
from random import Random

from tests.oracle.program_edges import MISTAKES, plant
from tests.oracle.program_library import MODULES, providers_of_names
from tests.oracle.program_tasks import variable_read, write_tasks
from tests.oracle.program_writer import Scope, Writer


@dataclass
class Program:
    files: dict[str, str]
    variables: dict[str, str]
    mistake: str | None
    features: set[str]

    def write(self, folder):
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder


def generate(seed, major, error_rate=0.0):
    """A project for Airflow `major`. A mistake, if it has one, is in dags/flow_1.py."""
    w = Writer(Random(seed))
    mistake = w.pick(*MISTAKES) if w.chance(error_rate) else None
    library = w.pick("dags", "dags", "plugins")
    w.files[f"{library}/common/__init__.py"] = ""
    for name, text in MODULES.items():
        w.files[f"{library}/{name}"] = with_imports(text, major)
    for number in range(1, w.pick(2, 2, 3)):
        w.line(f'STAGE = "{w.pick("prod", "test")}"')
        if w.chance(0.2):
            w.line(f"OWNER = {variable_read(w)}")
        for position in range(w.pick(1, 1, 1, 2)):
            w.line("")
            write_dag(w, mistake if (number, position) == (1, 0) else None)
        # Airflow's safe mode skips a file that lacks either word.
        text = with_imports(w.take_text(), major)
        w.files[f"dags/flow_{number}.py"] = f'"""A generated Airflow DAG file."""\n{text}'
    return Program(w.files, w.variables, mistake, w.features)


def with_imports(text, major):
    tree = ast.parse(text)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    used -= {getattr(statement, "name", None) for statement in tree.body}
    sources = providers_of_names(major)
    lines = [f"import {name}" for name in ("json", "os", "yaml") if name in used]
    lines += sorted(f"from {sources[name]} import {name}" for name in used & sources.keys())
    return "\n".join(lines) + "\n\n" + text


def write_dag(w, mistake):
    def body(dag=None):
        scope = Scope(dag=dag)
        write_tasks(w, scope)
        if mistake:
            plant(w, scope, mistake)

    schedule = w.pick("None", '"@daily"', '"0 6 * * 1"')
    options = f"schedule={schedule}, start_date=datetime(2025, 1, 1), catchup=False"
    if w.chance(0.4):
        w.features.add("default_args")
        defaults = w.pick('{"retries": 1, "owner": "data"}', 'dict(pool_slots=2, cwd=".")')
        options += f", default_args={defaults}"
    w.feature(STYLES)(w, w.name("flow"), options, body)


def with_block(w, name, options, body):
    dag_id = w.pick(f'"{name}"', f'dag_id="{name}"', f'f"{name}_{{STAGE}}"')
    with w.block(f"with DAG({dag_id}, {options}){w.pick('', f' as {name}')}:"):
        body()


def dag_argument(w, name, options, body):
    w.line(f'{name} = DAG("{name}", {options})')
    body(name)


def dag_decorator(w, name, options, body):
    dag_id = w.pick("", f'"{name}_named", ', f'dag_id="{name}_named", ')
    with w.block(f"@dag({dag_id}{options})", f"def {name}():"):
        body()
    w.line(w.pick(f"{name}()", f"{name}_dag = {name}()"))


def dag_subclass(w, name, options, body):
    with w.block(f'with TeamDag("{name}", {options}):'):
        body()


def wrapper_as_context(w, name, options, body):
    with w.block(f'with Pipeline("{name}", {options}) as {name}:'):
        body()


def wrapper_subclass(w, name, options, body):
    with w.block(f"class {name.title()}(Pipeline):"), w.block("def add_tasks(self):"):
        body()
    w.line(f'{name} = {name.title()}("{name}", {options}).build()')


def factory(w, name, options, body):
    with w.block(f"def build_{name}(dag_id):"):
        if w.chance(0.5):
            w.line(f"built = DAG(dag_id, {options})")
            body("built")
        else:
            with w.block(f"with DAG(dag_id, {options}) as built:"):
                body()
        w.line("return built")
    if w.chance(0.4):
        w.line(f'{name} = build_{name}("{name}")')
        return
    w.features.add("globals")
    with w.block('for region in ("eu", "us"):'):
        w.line(f'globals()[f"{name}_{{region}}"] = build_{name}(f"{name}_{{region}}")')


def dags_in_loop(w, name, options, body):
    with w.block('for number, region in enumerate(["eu", "us"], start=1):'):
        dag_id = f'f"{name}_{{region}}_{{number}}"'
        if w.chance(0.5):
            with w.block(f"with DAG({dag_id}, {options}):"):
                body()
        else:
            with w.block(f"@dag(dag_id={dag_id}, {options})", f"def {name}():"):
                body()
            w.line(f"{name}()")


STYLES = [
    with_block,
    with_block,
    dag_argument,
    dag_decorator,
    dag_subclass,
    wrapper_as_context,
    wrapper_subclass,
    factory,
    dags_in_loop,
]
