"""Real Airflow renders each file before and after its safe fixes.

DAGLINT_COMBINATIONS=2000 runs that many combinations on each version.
"""

import json
import os

import pytest

from daglint.lint.manual import examples
from daglint_rules.parse_time import top_level_connection, top_level_variable
from tests.fix.combinations import CONNECTIONS, VARIABLES, combination
from tests.fix.support import Fixed

SEEDS = range(int(os.environ.get("DAGLINT_COMBINATIONS", "50")))
CHUNK = 100


def observed(file):
    (dag,) = file.dags.values()
    rendered = {name: (task.rendered, task.error) for name, task in dag.tasks.items()}
    return rendered, dag.edges


def compare(airflow, seeds):
    """The number of files that were fixed and compared."""
    sources = {f"dags/case_{seed}.py": combination(seed, airflow.major) for seed in seeds}
    fixed = Fixed(sources, version=airflow.version)
    assert not fixed.refused
    changed = {name: text for name, text in fixed.files.items() if text != sources[name]}
    before, after = (
        airflow.render(files, variables=VARIABLES, connections=CONNECTIONS)
        for files in ({name: sources[name] for name in changed}, changed)
    )
    # A combination may be broken to begin with, as by adding a number to a string.
    working = [
        name
        for name, file in before.items()
        if not file.error
        and not any(task.error for d in file.dags.values() for task in d.tasks.values())
    ]
    for name in working:
        assert not after[name].error, changed[name]
        assert observed(after[name]) == observed(before[name]), changed[name]
        assert before[name].variables or before[name].connections
        assert not after[name].variables and not after[name].connections, changed[name]
        for dag in after[name].dags.values():
            assert "{{" not in json.dumps(_docs(json.loads(dag.serialized))), changed[name]
    return len(working)


def _docs(data):
    """The untemplated fields that the combinations aim at."""
    if isinstance(data, list):
        return [_docs(item) for item in data]
    if not isinstance(data, dict):
        return None
    return [v if key in ("doc", "doc_md", "params") else _docs(v) for key, v in data.items()]


def test_safe_fixes_change_no_graph_and_no_rendered_field(airflow):
    compared = 0
    for start in range(0, len(SEEDS), CHUNK):
        compared += compare(airflow, SEEDS[start : start + CHUNK])
        print(f"Airflow {airflow.version}: {compared} the same, of {len(SEEDS[: start + CHUNK])}")
    assert compared > len(SEEDS) // 4


@pytest.mark.parametrize("rule", [top_level_variable, top_level_connection])
def test_the_bad_example_reads_while_loading_and_the_good_one_renders_the_same(airflow, rule):
    given = {"variables": {"export_folder": "a"}, "connections": {"warehouse": CONNECTIONS["wh"]}}
    bad, good = (airflow.render(each.files, **given).file for each in examples(rule.__doc__))
    assert bad.variables or bad.connections
    assert not good.variables and not good.connections
    assert observed(bad) == observed(good)
