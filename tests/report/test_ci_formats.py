import json
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest

from daglint.model.finding import Related
from daglint.report import github, gitlab, junit, sarif
from daglint.report.outcome import Outcome
from tests.report.support import at, finding, view

AWKWARD_PATH = "dags/a, b: 100% <é>#.py"
AWKWARD = '<b>50% & "{x}"</b> | [a](b) \x00\x1b'
SOURCE = "x = '##[error]boo'\n::error::boo"
FOUND = [
    finding(at(1, 1, 2, 5), rule="syntax-error", severity="error", help="::warning::boo\nnext"),
    finding(at(1, 2, 1, 4, AWKWARD_PATH), AWKWARD, related=(Related(at(2), "via"),)),
]
OUTCOME = Outcome(FOUND, fingerprints=["one", "two"])
VIEW = view(SOURCE, {AWKWARD_PATH: SOURCE})


@pytest.mark.parametrize("outcome", [OUTCOME, Outcome([]), Outcome([], failures=["broke"])])
def test_sarif_meets_its_schema(outcome):
    schema = json.loads((Path(__file__).parent / "schemas/sarif-schema-2.1.0.json").read_bytes())
    log = json.loads(sarif.render(outcome, VIEW))
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    assert log["runs"][0]["invocations"][0]["executionSuccessful"] == (not outcome.failures)


def test_sarif_has_help_related_places_and_fingerprints():
    (run,) = json.loads(sarif.render(OUTCOME, VIEW))["runs"]
    first, second = run["results"]
    rule = run["tool"]["driver"]["rules"][first["ruleIndex"]]
    assert rule["id"] == "syntax-error" and "```" in rule["help"]["markdown"]
    uri = second["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote(uri) == AWKWARD_PATH and not set(uri) & set(" #:<é")
    assert '"{{x}}"' in second["message"]["text"] and r"\[a\](b)" in second["message"]["text"]
    assert second["relatedLocations"][0]["message"] == {"text": "via"}
    assert second["partialFingerprints"] == {"daglint/v1": "two"}


def test_github_obeys_one_command_per_finding_and_none_from_the_code():
    log = github.render(OUTCOME, VIEW).split("\n")
    assert [line for line in log if line.lstrip().startswith("::") or "##[" in line] == [
        "::error file=dags/etl.py,line=1,endLine=2,title=daglint (syntax-error)"
        "::a problem%0Ahelp: ::warning::boo%0Anext",
        "::warning file=dags/a%2C b%3A 100%25 <é>#.py,line=1,endLine=1,col=2,endColumn=4,"
        'title=daglint (some-rule)::<b>50%25 & "{x}"</b> | [a](b) \\x00\\x1b'
        "%0Adags/etl.py:2:1: via",
    ]
    assert "error[syntax-error]: a problem" in log


def test_the_job_summary_keeps_markup_as_text():
    row = github.job_summary(OUTCOME, VIEW).splitlines()[-1]
    assert row.replace("\\|", "").count("|") == 4
    assert r"\<b\>" in row and r"\[a\]\(b\)" in row


def test_the_job_summary_stays_under_githubs_limit_and_lists_errors_first():
    found = [*[finding(message="é" * 500)] * 2000, finding(message="worst", severity="error")]
    text = github.job_summary(Outcome(found), VIEW)
    assert len(text.encode()) < 2**20
    assert "worst" in text and text.endswith("more findings.\n")


def test_gitlab_has_the_members_that_gitlab_requires():
    first, second = json.loads(gitlab.render(OUTCOME, VIEW))
    assert (first["severity"], second["severity"]) == ("major", "minor")
    assert second["description"] == f"some-rule: {AWKWARD}"
    assert (second["check_name"], second["fingerprint"]) == ("some-rule", "two")
    assert second["location"] == {"path": AWKWARD_PATH, "lines": {"begin": 1, "end": 1}}


def test_junit_is_well_formed_whatever_the_text():
    outcome = Outcome([*FOUND, FOUND[1]], failures=["broke"])
    root = ElementTree.fromstring(junit.render(outcome, VIEW).encode())
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("4", "3", "1")
    assert [suite.get("name") for suite in root] == ["dags/etl.py", AWKWARD_PATH, "daglint"]
    assert len({case.get("name") for case in root[1]}) == 2
    assert root[1][0][0].get("message").startswith('<b>50% & "{x}"</b>')


def test_a_clean_junit_report_holds_a_passing_test():
    root = ElementTree.fromstring(junit.render(Outcome([]), VIEW).encode())
    assert (root.get("tests"), root.get("failures")) == ("1", "0")
