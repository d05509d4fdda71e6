"""What holds for every rule: its name, its manual page, and the examples on that page."""

import re

import pytest

from daglint.lint.manual import SECTIONS, examples, headings
from daglint.lint.registry import load_registry
from tests.rules.support import lint

RULES = list(load_registry().rules.values())
EXAMPLES = [
    pytest.param(rule, example, version, id=f"{rule.name}-{example.kind}{number}-airflow{version}")
    for rule in RULES
    for number, example in enumerate(examples(rule.doc, ("3",) if rule.airflow3 else ("2", "3")))
    for version in example.versions
]
every_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def test_every_rule_loads_under_a_name_of_its_own():
    assert load_registry().errors == []
    assert not {rule.name for rule in RULES} & {rule.family for rule in RULES}


@every_rule
def test_declaration(rule):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*|AIR\d{3}", rule.name)
    assert rule.check or rule.check_project or rule.check_suppressions or rule.declared.ruff
    assert rule.name not in rule.declared.yields_to
    assert set(rule.declared.yields_to) <= {other.name for other in RULES}


@every_rule
def test_manual_page(rule):
    assert rule.summary.endswith(".")
    assert rule.doc.split("\n")[1] == ""
    assert [heading for heading in headings(rule.doc) if heading in SECTIONS] == list(SECTIONS)
    assert {example.kind for example in examples(rule.doc)} == {"bad", "good"}
    assert [name for name in rule.option_defaults if f"`{name}`" not in rule.doc] == []


@pytest.mark.parametrize(("rule", "example", "version"), EXAMPLES)
def test_example(rule, example, version):
    # A suppression is judged only where the rule that it names has run.
    linted = lint(example.files, "ALL" if rule.check_suppressions else rule.name, version=version)
    found = [finding for finding in linted.findings if finding.rule == rule.name]
    found = linted.findings if rule.declared.declares else found  # each has its policy's name
    assert linted.result.named, "no file was checked"
    assert bool(found) == (example.kind == "bad"), linted.describe()
    for finding in found:
        assert "\n" not in finding.message
        assert finding.help or rule.declared.ruff, "a finding says what to write instead"
