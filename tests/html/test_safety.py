"""Users' text stays text, and no secret or declared value is in the file."""

import pytest
from playwright.sync_api import Error, expect

from tests.html.support import dag, visit

MARKUP = [
    "</script><script>alert(1)</script>",
    "<!--<script>",
    '"><img src=x onerror=alert(1)>',
    "</title></svg><b>&amp; $data ${x}",
    "__proto__",
]


@pytest.mark.parametrize("text", MARKUP)
def test_markup_in_ids_and_source_is_shown_as_text(report, text):
    source = dag(
        text,
        f"with TaskGroup({text!r}, prefix_group_id=False):",
        f"    BashOperator(task_id={text!r}, bash_command=Variable.get({text!r}))  # {text}",
        f"TriggerDagRunOperator(task_id='go', trigger_dag_id={text + '2'!r})",
        f"BaseHook.get_connection({text!r})",
        schedule=f"[Asset({text!r})]",
    )
    page = report({"dags/a&lt;'.py": source}, at="dag?dag=0")
    expect(page.locator("h1")).to_contain_text(text)
    expect(page.locator(".group text")).to_have_text(text)
    expect(page.locator(".node .title").first).to_have_text(text)
    foreign = page.locator("img, b, main script")
    expect(foreign).to_have_count(0)
    for tab in ("Overview", "Findings", "DAGs", "Links", "Variables", "Connections", "Scheduler"):
        visit(page, tab)
        page.locator("summary").evaluate_all("all => all.forEach(s => s.parentNode.open = true)")
        expect(page.locator("main")).to_contain_text(f"# {text}" if tab == "Findings" else text)
        expect(foreign).to_have_count(0)
    expect(page.locator("main")).to_contain_text("dags/a&lt;'.py")
    expect(page.locator("script")).to_have_count(3)


def test_the_page_cannot_parse_text_as_markup(report, browser):
    with browser.new_page(offline=True) as page:  # one whose console may complain
        page.goto(report({}).url)
        with pytest.raises(Error, match="TrustedHTML"):
            page.evaluate("document.body.innerHTML = '<b>'")


def test_marks_hold_after_wide_characters_and_controls_are_spelt_out(report):
    line = "x = '😀é\t', Variable.get('k')  # \u202e"
    source = dag("a", line).replace("\n", "\r\n").encode("utf-8-sig")
    page = report({"dags/größe.py": source}, at="findings?rule=top-level-variable")
    expect(page.locator("mark")).to_have_text("Variable.get('k')")
    expect(page.locator(".source")).to_contain_text("# \\u202e")
    expect(page.locator(".meta .place")).to_have_text("dags/größe.py:7")


def test_the_file_holds_no_secret_value_or_absolute_path(project):
    secret, declared, default = "Xk7" + "q9Zr2Lm4Vw8p", "declared-lake", "default-lake"
    lines = [
        f"password, near = {secret!r}, Variable.get('near')",
        "BashOperator(task_id='t', bash_command='run', env={'DB_PASSWORD': password})",
        f"task(lambda: Variable.get('other', default={default!r}), task_id='u')()",
    ]
    project.write({"dags/a.py": dag("a", *lines), ".env": f"AIRFLOW_VAR_NEAR={declared}\n"})
    assert project.run("report", "--output", "out/report.html").exit_code == 0
    text = project.text("out/report.html")
    assert "password, near = '***" in text
    assert [each for each in (secret, declared, default, str(project.root)) if each in text] == []


def test_the_same_project_gives_the_same_file(project):
    project.write({"dags/a.py": dag("a", "Variable.get('k')")})
    project.run("report", "--output", "cold.html")
    project.run("report", "--output", "warm.html")
    assert project.text("cold.html") == project.text("warm.html")


def test_an_output_that_cannot_be_written_is_an_error(project):
    project.write({"dags/a.py": dag("a", "pass")})
    assert "--output" in project.refusal("report")
    assert "cannot write dags" in project.refusal("report", "--output", "dags")
