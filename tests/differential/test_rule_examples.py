"""The examples on the rules' own pages."""

import pytest

from daglint.lint.manual import examples
from daglint.lint.registry import all_rules
from tests.differential.compare import difference, views
from tests.rules.support import write_project

# Its bad example keeps Python busy for seconds, on purpose.
RULES = sorted(all_rules().keys() - {"analysis-limit"})
# Failures that come of what is installed or reachable here, which a linter cannot know.
FROM_THE_ENVIRONMENT = ("ModuleNotFoundError",)


@pytest.mark.parametrize("name", RULES)
def test_airflow_agrees_about_a_rules_examples(airflow, name):
    rule = all_rules()[name]
    for example in examples(rule.doc, ("3",) if rule.airflow3 else ("2", "3")):
        if str(airflow.major) not in example.versions:
            continue
        root = write_project(example.files)
        ours = views(root, airflow.version)
        variables = {key: "1" for view in ours.values() for key in view.variables if key}
        connections = {
            key: "generic://" for view in ours.values() for key in view.connections if key
        }
        loaded = airflow.load(root, variables=variables, connections=connections)
        for path, file in loaded.items():
            view = ours[path]
            if file.error:
                assert view.any_errors or file.error.type in FROM_THE_ENVIRONMENT, (
                    path,
                    file.error,
                )
                continue
            assert view.variables == file.variables, path
            assert {dag.dag_id for dag in view.dags if not dag.conditional} <= file.dags.keys()
            assert len(view.dags) >= len(file.dags), path
            for dag in view.dags:
                if dag.complete and dag.dag_id in file.dags:
                    assert difference(dag, file.dags[dag.dag_id]) == [], (path, dag.dag_id)
