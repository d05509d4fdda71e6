from pathlib import Path
from textwrap import dedent, indent

import pytest

from daglint.evaluate import Evaluator
from daglint.evaluate.templates import templates_of
from daglint.project import open_workspace
from tests.rules.support import write_project

HEAD = """\
import json, os, textwrap
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.utils.template import literal
"""


def collect(body, arguments="", files=None, newline="\n"):
    source = f"{HEAD}with DAG('d', {arguments}):\n{indent(dedent(body), '    ')}\n"
    root = write_project({"dags/d.py": source.replace("\n", newline).encode(), **(files or {})})
    workspace = open_workspace([root], airflow_version="2")
    return templates_of(Evaluator(workspace).run(f"{root.as_posix()}/dags/d.py", "dag"), workspace)


def written(location):
    """The marked text, with the character after it."""
    line = Path(location.path).read_text(encoding="utf-8").split("\n")[location.line - 1]
    return line[location.column - 1 : location.end_column]


def names(found):
    return sorted(each.name for t in found.templates for each in t.outline.references)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "command",
    [
        '"ds {{ ds}}"',
        r'"\tds\N{BULLET}\x41 é {{ ds}}"',
        r'r"\tds {{ ds}}"',
        '"""ds \\\nds\n{{ ds}}"""',
        '"ds " "{{ " + "ds}}"',
        'f"ds {os.getcwd()} {{{{ ds}}}} ds"',
        '"ds {} {{{{ ds}}}} {} ds".format(1, os.getcwd())',
        '"ds %% %s {{ ds}}" % 1',
        'textwrap.dedent("""\n  ds\n  {{ ds}} ds""").strip()',
        'textwrap.dedent(f"""\n  ds {os.getcwd()}\n  {{{{ ds}}}}""")',
        '" ".join(["ds", "{{ ds}}"])',
        'json.dumps({"a": "ds", "b": "{{ ds}}"})',
    ],
)
def test_the_place_inside_a_string(command, newline):
    found = collect(f"BashOperator(task_id='t', bash_command={command})", newline=newline)
    (template,) = found.templates
    (reference,) = template.outline.references
    assert written(template.locate(reference.span)) == "ds}"


def test_what_is_rendered():
    found = collect(
        """
        BashOperator(task_id="a", bash_command=literal("{{ no }}"), doc_md="{{ no }}")
        BashOperator(task_id="b", bash_command="x", env={"{{ no }}": ["{{ nested }}"]})
        BashOperator.partial(task_id="c").expand(bash_command=["{{ mapped }}"])
        BashOperator.partial(task_id="d").expand_kwargs([{"bash_command": "{{ row }}"}])

        @task.bash
        def shell(argument, other="{{ no }}"):
            return "{{ returned }}"

        shell("{{ argument }}")
        """,
        "default_args={'cwd': '{{ default }}', 'owner': '{{ no }}'}",
    )
    assert names(found) == ["argument", "default", "mapped", "nested", "returned", "row"]


def test_one_template_for_the_tasks_of_a_loop():
    found = collect("for i in 'abc': BashOperator(task_id=i, bash_command='{{ ds }}')")
    assert [[task.task_id for task in each.tasks] for each in found.templates] == [["a", "b", "c"]]


def test_files_and_includes():
    found = collect(
        "BashOperator(task_id='t', bash_command='run.sh', env={'A': 'gone.sh'})",
        "template_searchpath=['/opt/airflow/include']",
        {
            "include/run.sh": b"\xef\xbb\xbfa\r\n{% set a = 1 %}{% include 'part.txt' %}",
            "dags/part.txt": "ds\n{{ ds}}{% include 'run.sh' %}",
        },
    )
    assert [each.name for each in found.file_names if each.path is None] == ["gone.sh"]
    _, part = found.templates
    assert part.renderings[0].outer == {"a"}
    assert written(part.locate(part.outline.references[0].span)) == "ds}"


def test_environment_arguments():
    body = "BashOperator(task_id='t', bash_command='{{ a }} [[ b }}')"
    assert names(collect(body, "jinja_environment_kwargs={'variable_start_string': '[['}")) == ["b"]
    for unknown in ("os.settings", "{'extensions': ['this']}", "{'block_start_string': '{{'}"):
        (template,) = collect(body, f"jinja_environment_kwargs={unknown}").templates
        assert not template.renderings[0].certain
