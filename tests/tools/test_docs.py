import re

import pytest

from tools.rule_pages import DOCS, pages

MANUAL = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def test_the_rule_pages_are_current():
    written = [DOCS / "rules.md", *DOCS.glob("rules/*")]
    assert {path: path.read_text(encoding="utf-8") for path in written} == pages(), (
        "run `python -m tools.rule_pages`"
    )


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = MANUAL[0].read_text(encoding="utf-8")
    assert [page.name for page in MANUAL[1:] if f"(docs/{page.name})" not in readme] == []
