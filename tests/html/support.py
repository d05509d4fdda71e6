from playwright.sync_api import expect

IMPORTS = """\
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.sdk import DAG, Asset, BaseHook, TaskGroup, Variable, chain, task
"""


def dag(name, *lines, schedule="None"):
    """A DAG file in which the first of these lines is line 7."""
    body = "".join(f"    {line}\n" for line in lines)
    return f"{IMPORTS}with DAG({name!r}, schedule={schedule}):\n{body}"


def visit(page, tab):
    link = page.locator("nav a", has_text=tab)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")


def node(page, title):
    return page.locator(".node").filter(has=page.locator(f"tspan:text-is('{title}')"))


def rows(page):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
    return page.locator("tbody tr").evaluate_all(cells)
