from daglint.lint import Request, analyse
from tools.benchmark import commands, synthetic
from tools.benchmark.measure import best_costs


def test_the_generated_project_has_only_the_planted_findings(tmp_path):
    synthetic.write(tmp_path, files=9, tables=2, mistakes=1)
    result = analyse(Request((str(tmp_path),), cache=False, summaries=True))
    dags = [dag for file in result.files for dag in file.dags]
    assert (len(result.files), len(dags), all(dag.complete for dag in dags)) == (9, 4, True)
    assert [finding.rule for finding in result.findings] == ["top-level-variable"] * 4


def test_every_command_of_the_benchmark_runs(tmp_path):
    root = tmp_path / "project"
    synthetic.write(root, files=7)
    cases = commands.cases(root, root / "dags/team0/flow_0.py", tmp_path)
    assert list(best_costs(cases, root, rounds=1)) == [case.name for case in cases]
