"""However large the project, only a bounded part is on the page, and the rest is in reach."""

from playwright.sync_api import expect

from tests.html.support import IMPORTS, dag, node, visit


def test_a_thousand_linked_dags(report):
    lines = [
        "for n in range(1000):",
        "    with DAG(f'd{n}', schedule=[Asset(f'a{n}')]):",
        "        EmptyOperator(task_id='t', outlets=[Asset(f'a{n + 1}')])",
    ]
    page = report({"dags/many.py": IMPORTS + "\n".join(lines)}, at="dags")
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("100 of 1,000")
    expect(page.locator("tbody a").first).to_have_text("d50")
    visit(page, "Links")
    expect(page.locator(".remark")).to_contain_text("Showing 150 of 2,001")
    page.get_by_role("searchbox").fill("d987")
    page.get_by_role("button", name="d987").click()
    expect(node(page, "d987")).to_be_in_viewport()


def test_thousands_of_tasks_side_by_side_are_stacked(report):
    fan = "EmptyOperator(task_id='start') >> [EmptyOperator(task_id=f't{n}') for n in range(2000)]"
    page = report({"dags/wide.py": dag("wide", fan)}, at="dag?dag=0")
    expect(page.locator(".node .title")).to_have_text(["start", "2,000 tasks"])
    page.get_by_role("searchbox").fill("t1234")
    page.get_by_role("button", name="t1234").click()
    expect(page.locator(".node.chosen .title")).to_have_text("t1234")
    expect(node(page, "1,999 tasks")).to_be_visible()


def test_a_long_chain_is_drawn_around_the_chosen_task(report):
    line = "chain(*[EmptyOperator(task_id=f't{n}') for n in range(2000)])"
    page = report({"dags/long.py": dag("long", line)}, at="dag?dag=0")
    expect(page.locator(".remark")).to_contain_text("Showing 150 of 2,000 tasks")
    expect(node(page, "t149")).to_contain_text("1 more linked")
    node(page, "t149").click()
    expect(node(page, "t200")).to_have_count(1)
    expect(node(page, "t0")).to_have_count(0)


def test_a_graph_with_very_many_edges_is_drawn_in_part(report):
    lines = [
        "tasks = [EmptyOperator(task_id=f't{n}') for n in range(60)]",
        "for n, each in enumerate(tasks):",
        "    each >> tasks[n + 1 :]",
    ]
    page = report({"dags/dense.py": dag("dense", *lines)}, at="dag?dag=0")
    expect(page.locator(".remark")).to_contain_text("of 60 tasks")
    assert 10 < page.locator(".node").count() < 30
