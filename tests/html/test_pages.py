"""What each page of the report shows, in Chromium."""

import re

from playwright.sync_api import expect

from tests.html.support import dag, node, rows, visit

FILES = {
    "dags/helpers.py": (
        "from airflow.sdk import Variable\n\ndef bucket():\n    return Variable.get('bucket')\n"
    ),
    "dags/first.py": dag(
        "first",
        "from helpers import bucket",
        "start = BashOperator(task_id='start', bash_command=bucket())",
        "with TaskGroup('outer') as outer, TaskGroup('inner'):",
        "    EmptyOperator(task_id='deep', outlets=[Asset('orders')])",
        "start >> outer >> TriggerDagRunOperator(task_id='go', trigger_dag_id='elsewhere')",
    ),
    "dags/second.py": dag(
        "second",
        "for key in ('a', 'b', 'c'):",
        "    BashOperator(task_id=key, bash_command=Variable.get(key))",
        "BashOperator(task_id='host', bash_command=BaseHook.get_connection('db').host)",
        "[EmptyOperator(task_id='x')] >> [EmptyOperator(task_id='y')]",
        schedule="[Asset('orders')]",
    ),
}


def test_the_overview_counts_what_check_finds(report, project):
    page = report(FILES)
    severities = [each["severity"] for each in project.json("check")["findings"]]
    figures = [severities.count("error"), severities.count("warning"), 2, 4, 1, 5]
    expect(page.locator(".tile strong")).to_have_text([str(each) for each in figures])
    page.get_by_role("link", name="list-to-list-dependency").click()
    expect(page.locator(".finding .rule")).to_have_text(["list-to-list-dependency"])


def test_findings_are_filtered_and_the_address_keeps_the_filters(report):
    page = report(FILES, at="findings")
    rules = page.locator(".finding .rule")
    page.get_by_label("Severity").select_option("error")
    expect(rules).to_have_text(["list-to-list-dependency"])
    page.get_by_label("Severity").select_option("")
    page.get_by_label("Rule").select_option("top-level-connection")
    expect(rules).to_have_text(["top-level-connection"])
    page.get_by_label("DAG").select_option(label="first")
    expect(rules).to_have_count(0)
    page.get_by_label("Rule").select_option("")
    page.reload()
    expect(rules).to_have_text(["top-level-variable"])
    page.get_by_role("searchbox").fill("no such words")
    expect(page.get_by_role("status")).to_have_text("0 findings")


def test_a_finding_has_its_source_path_and_advice(report):
    page = report(FILES, at="findings?dag=0")
    expect(page.locator(".source mark")).to_have_text(["Variable.get('bucket')", "bucket()"])
    expect(page.locator(".step .place")).to_have_text("dags/first.py:8")
    expect(page.locator("dt")).to_contain_text(["Cost", "Help", "Related", "DAG"])


def test_baselined_findings_are_shown_and_told_apart(report, project):
    project.write({"requirements.txt": "apache-airflow==3.1.0\n", **FILES})
    project.run("check", "--write-baseline", "old.json")
    new = {"daglint.yaml": "baseline: old.json\n", "dags/new.py": dag("new", "Variable.get('n')")}
    page = report(new, at="findings?rule=top-level-variable")
    expect(page.locator(".finding", has_text="helpers.py")).to_contain_text("in the baseline")
    page.get_by_label("Baseline").select_option(label="New")
    expect(page.locator(".meta .place")).to_have_text(["dags/new.py:7"])


def test_a_graph_has_its_order_groups_and_marks(report):
    page = report(FILES, at="dag?dag=0")
    expect(page.locator(".node.warning .title")).to_have_text(["start"])
    expect(page.locator(".edge")).to_have_count(2)
    expect(page.locator(".group text")).to_have_text(["outer", "inner"])
    start, deep, go = (node(page, name).bounding_box() for name in ("start", "deep", "go"))
    outer, inner = (each.bounding_box() for each in page.locator(".group rect").all())
    lefts = [box["x"] for box in (start, outer, inner, deep, go)]
    assert lefts == sorted(lefts)
    node(page, "deep").click()
    expect(page.locator(".finding")).to_have_count(0)
    node(page, "start").press("Enter")
    expect(page.locator(".finding")).to_have_count(1)


def test_a_finding_in_a_function_marks_the_task_that_runs_it(report):
    lines = [
        "@task",
        "def read():",
        "    return 1",
        "@task",
        "def save(rows):",
        "    open('/home/analytics/rows.csv', 'w').write(rows)",
        "save(read())",
    ]
    page = report({"dags/a.py": dag("a", *lines)}, at="dag?dag=0")
    expect(page.locator(".node.warning .title")).to_have_text(["save"])
    expect(page.locator(".badge")).to_have_text("1")


def test_a_partial_graph_shows_the_line_that_was_not_worked_out(report):
    lines = ["for name in Variable.get('names').split():", "    EmptyOperator(task_id=name)"]
    page = report({"dags/a.py": dag("a", *lines)}, at="dag?dag=0")
    expect(page.locator("h1")).to_contain_text("partial")
    expect(page.locator(".gaps")).to_contain_text("Variable.get('names').split()")


def test_a_long_id_is_wrapped_and_not_cut(report):
    name = "load_the_customers_of_the_northern_region_into_the_warehouse"
    page = report({"dags/a.py": dag("a", f"EmptyOperator(task_id={name!r})")}, at="dag?dag=0")
    expect(page.locator(".node .title")).to_have_text(name)
    expect(page.locator(".node tspan")).to_have_count(3)


def test_a_cycle_is_drawn(report):
    lines = ["a, b = EmptyOperator(task_id='a'), EmptyOperator(task_id='b')", "a >> b >> a"]
    page = report({"dags/a.py": dag("a", *lines)}, at="dag?dag=0")
    expect(page.locator(".edge")).to_have_count(2)


def test_dags_that_share_an_id_keep_their_own_findings(report):
    files = {"dags/a.py": dag("same", "Variable.get('k')"), "dags/b.py": dag("same", "pass")}
    page = report(files, at="findings?rule=top-level-variable")
    page.get_by_label("DAG").select_option(label="same (dags/b.py)")
    expect(page.locator(".finding")).to_have_count(0)
    page.get_by_label("DAG").select_option(label="same (dags/a.py)")
    expect(page.locator(".finding")).to_have_count(1)


def test_the_map_joins_dags_assets_and_what_is_not_defined(report):
    itself = "ExternalTaskSensor(task_id='wait', external_dag_id='third')"
    page = report({**FILES, "dags/third.py": dag("third", itself)}, at="links")
    expect(page.locator(".node.dag")).to_have_count(3)
    expect(page.locator(".node.asset .title")).to_have_text("orders")
    expect(page.locator(".node.outside")).to_contain_text("not found in the project")
    for kind, count in {"asset": 2, "trigger": 1, "sensor": 1}.items():
        expect(page.locator(f".edge.{kind}")).to_have_count(count)
    node(page, "orders").click()
    page.get_by_role("link", name="second").click()
    expect(page.locator("h1")).to_contain_text("second")


def test_a_path_narrows_the_report_and_keeps_its_links(report):
    page = report(FILES, "dags/second.py", at="links")
    expect(page.locator(".node.outside")).to_have_text(re.compile("first.*outside the reported"))
    visit(page, "DAGs")
    expect(page.locator("tbody a")).to_have_text(["second"])


def test_variables_and_connections_are_listed(report):
    page = report({**FILES, ".env": "AIRFLOW_VAR_BUCKET=lake\n"}, at="variables")
    *missing, bucket = rows(page)
    assert [row[:2] for row in missing] == [[key, "missing"] for key in "abc"]
    assert bucket == ["bucket", "declared\n.env:1", "dags/helpers.py:4loading", "first"]
    visit(page, "Connections")
    assert rows(page) == [["db", "required", "dags/second.py:9loading", "second"]]


def test_lookups_per_load_come_worst_first(report):
    page = report(FILES, at="load")
    expected = [["dags/second.py", "", "3", "1", "4"], ["dags/first.py", "", "1", "0", "1"]]
    assert rows(page) == expected
    page.get_by_text("dags/first.py").click()
    expect(page.locator("details[open]")).to_contain_text("bucket dags/helpers.py:4")


def test_an_empty_project_and_a_stale_address(report):
    page = report({}, at="dag?dag=7")
    for tab in ("DAGs", "Overview", "Findings", "Links", "Variables", "Connections", "Scheduler"):
        visit(page, tab)
        expect(page.locator(".empty").first).to_be_visible()


def test_a_file_that_does_not_parse_is_a_finding(report):
    page = report({"dags/a.py": dag("a", "def broken(:")}, at="findings")
    expect(page.locator(".rule")).to_have_text("syntax-error")
    expect(page.locator(".source")).to_contain_text("def broken(:")
