import pytest
from playwright.sync_api import expect, sync_playwright

from tests.cli.conftest import project as project
from tests.html.browser import MISSING, find_browser

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """For one module, as Playwright's event loop would be in the way of other tests'."""
    path = find_browser() or pytest.fail(MISSING, pytrace=False)
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )
        yield started
        started.close()


@pytest.fixture
def report(browser, project, tmp_path):
    """Opens the report on some files. An error, a dialog or a request fails the test."""
    context = browser.new_context(offline=True)
    page, file, trouble = context.new_page(), tmp_path / "report.html", []
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(file.as_uri()) or trouble.append(sent.url))

    def opened(files, *arguments, at="overview"):
        project.write({"requirements.txt": "apache-airflow==3.1.0\n", **files})
        done = project.run("report", "--output", str(file), *arguments)
        assert done.exit_code == 0, done.output
        page.goto(f"{file.as_uri()}#{at}")
        return page

    yield opened
    context.close()
    assert trouble == []
