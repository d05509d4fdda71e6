"""Which files are checked, and how their findings are merged and shown."""

import pytest

from tests.lint.projects import CALLER, HARM, HEAD, HELPER, RULES, places, run
from tests.rules.support import lint, write_project

pytestmark = pytest.mark.usefixtures("probes")


def dag(name):
    return f"{CALLER}dag = airflow.DAG('{name}', schedule=None)\n"


SHARED = {"dags/a.py": dag("a"), "dags/b.py": dag("b"), "dags/lib.py": HELPER, "daglint.yaml": ""}


def test_a_finding_is_reported_once_however_many_dags_reach_it():
    linted = lint(SHARED, "probe-harm")
    assert linted.places == [("dags/lib.py", 3, "probe-harm")]
    assert [linted.place(p) for p in linted.only.related] == [("dags/a.py", 3), ("dags/b.py", 3)]
    assert linted.only.dag_ids == ("a", "b")
    assert len(linted.only.origins) == 2
    assert len(linted.only.fixes) == 1


@pytest.mark.parametrize("named", ["dags/a.py", "dags/b.py", "dags/lib.py", "dags"])
def test_it_is_the_same_whichever_of_its_places_is_named(named):
    root = write_project(SHARED)
    assert run(root, named).findings == run(root).findings != ()


def test_findings_elsewhere_are_not_shown():
    root = write_project({**SHARED, "dags/c.py": HEAD})
    result = run(root, "dags/c.py")
    assert (result.findings, len(result.named), len(result.files)) == ((), 1, 4)


@pytest.mark.parametrize("objection", ["unfixable", "veto"])
def test_one_dag_can_withhold_a_fix(objection):
    found = lint({**SHARED, "dags/b.py": f"{CALLER}probe.{objection}()\n"}, "probe-harm").only
    assert found.fixes == ()
    assert ("another file needs it" in found.help) == (objection == "veto")


def test_a_helper_that_only_a_task_imports_is_checked():
    files = {
        "dags/a.py": """
            from airflow.decorators import dag, task
            @dag(schedule=None)
            def flow():
                @task
                def work():
                    import late
                work()
            flow()
        """,
        "dags/late.py": "x = (\n",
        "dags/unused.py": "x = (\n",
    }
    assert lint(files, "syntax-error").places == [("dags/late.py", 1, "syntax-error")]


def test_an_excluded_helper_is_reported_only_when_named():
    root = write_project({**SHARED, "daglint.yaml": "exclude: [dags/lib.py]"})
    assert places(run(root)) == []
    assert places(run(root, "dags/lib.py")) == [("dags/lib.py", 3, "probe-harm")]
    assert places(run(root, "dags/lib.py", force_exclude=True)) == []


SKIPPED = "import probe  # a dag\nprobe.claim('x')\nprobe.harm()\n"


def test_a_skipped_file_counts_only_for_rules_that_ask_for_it():
    linted = lint({"dags/a.py": HEAD + "probe.claim('x')\n", "dags/s.py": SKIPPED}, RULES)
    assert linted.places == [("dags/a.py", 2, "probe-twice"), ("dags/s.py", 2, "probe-twice")]
    assert [file.role for file in linted.result.files] == ["dag"]


def test_a_skipped_file_that_is_imported_is_a_helper():
    linted = lint({"dags/a.py": HEAD + "import s\n", "dags/s.py": SKIPPED}, RULES)
    assert linted.places == [("dags/s.py", 3, "probe-harm")]
    assert [file.role for file in linted.result.files] == ["dag", "helper"]


def test_a_named_file_is_checked_though_safe_mode_skips_it():
    root = write_project({"dags/a.py": HEAD, "dags/s.py": "dag = (\n", "daglint.yaml": ""})
    assert places(run(root)) == []
    assert places(run(root, "dags/s.py")) == [("dags/s.py", 1, "syntax-error")]


def test_a_fault_names_its_file_and_rule_and_spares_the_rest():
    result = run(write_project({"dags/a.py": HARM + "probe.fail()\n", "dags/b.py": HARM}))
    assert places(result) == [("dags/a.py", 2, "probe-harm"), ("dags/b.py", 2, "probe-harm")]
    [error] = result.errors
    assert (error.path, error.rule) == (f"{result.root}/dags/a.py", "probe-fault")
    assert error.message == "KeyError: 7"


def test_unsaved_text_replaces_the_file():
    root = write_project({"dags/a.py": HEAD})
    result = run(root, overlays={str(root / "dags/a.py"): HARM + "return\n"})
    assert places(result) == [("dags/a.py", 2, "probe-harm"), ("dags/a.py", 3, "syntax-error")]
    assert result.lines(f"{result.root}/dags/a.py")[2] == "return"
