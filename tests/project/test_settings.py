import re
from pathlib import Path

import pytest

from daglint.project import UsageError
from daglint.project.data import DataError, parse_data
from daglint.project.settings import KEYS

TOML = """\
[tool.daglint]
airflow-version = 2.10
select = ["ALL"]
variable-sources = ["vars.json"]
baseline = "ci/known.json"
fail-on = "error"
per-file-ignores = { "dags/old/*" = ["a"], "*_x.py" = ["b"] }
rules.oversized-xcom.limit = 1
policies = [{ name = "p" }]
"""
YAML = """\
airflow-version: 2.10
select: [ALL]
ignore:
variable-sources: [vars.json]
baseline: ci/known.json
fail-on: error
per-file-ignores: {"dags/old/*": [a], "*_x.py": [b]}
rules: {oversized-xcom: {limit: 1}}
policies: [{name: p}]
"""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(("name", "text"), [("pyproject.toml", TOML), ("daglint.yaml", YAML)])
def test_both_formats(checkout, name, text, saved):
    settings = checkout.open({name: saved(text)}).settings_for(checkout.path("dags/a.py"))
    assert settings.airflow_version == (2, 10)
    assert (settings.select, settings.ignore, settings.fail_on) == (("ALL",), (), "error")
    assert settings.variable_sources == (checkout.path("vars.json"),)
    assert settings.baseline == checkout.path("ci/known.json")
    assert (settings.rules, settings.policies) == (
        {"oversized-xcom": {"limit": 1}},
        [{"name": "p"}],
    )
    assert settings.ignored_for(checkout.path("dags/old/deep/a_x.py")) == ("a", "b")
    assert settings.ignored_for(checkout.path("dags/a.py")) == ()


def test_the_nearest_file_applies(checkout):
    workspace = checkout.open(
        {
            "daglint.yaml": "ignore: [a]\nselect: [c]",
            "team/pyproject.toml": "[tool]\ndaglint = { ignore = ['b'] }",
            "other/pyproject.toml": "[broken  # needs daglint",
        }
    )
    team = workspace.settings_for(checkout.path("team/dags/x.py"))
    assert (team.ignore, team.select) == (("b",), None)
    assert workspace.settings_for(checkout.path("other/x.py")).ignore == ("a",)


def test_config_replaces_every_other_file(checkout):
    checkout.write(["flows/a.py", "b.py"])
    files = {"ci/lint.toml": "dag-folders = ['flows']", "flows/daglint.yaml": "nonsense"}
    assert list(checkout.entries(files, config="ci/lint.toml")) == ["flows/a.py"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("selct: []", "unknown setting `selct`; did you mean `select`?"),
        ("dag_folders: []", "unknown setting `dag_folders`; did you mean `dag-folders`?"),
        ("select: ALL", '`select` must be a list of strings, such as ["ALL"]'),
        ("fail-on: errors", "`fail-on` must be `warning` or `error`; did you mean `error`?"),
        ("rules: {a: 1}", "`rules.a` must be a table of options"),
        ("airflow-version: 4", "`4` is not an Airflow version; write 2, 3 or one such as 2.10"),
        ("dag-folders: [dag]", "`dag-folders` names `dag`, which is not a folder; did you mean"),
        ("dag-folders: [..]", "`dag-folders` leads out of the project"),
        ("- a", "the settings must be a table of keys and values"),
        ("select: []\n\tignore: []", "line 2: "),
        (b"# \xe9", "byte 0xe9 is not valid UTF-8"),
    ],
)
def test_a_mistake_gets_one_line(checkout, text, message):
    with pytest.raises(UsageError) as raised:
        checkout.entries({"daglint.yaml": text, "dags/a.py": ""})
    assert str(raised.value).startswith(f"daglint.yaml: {message}")
    assert "\n" not in str(raised.value)


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text("utf-8")
    assert set(KEYS) <= set(re.findall(r"(?m)^\| `([\w-]+)", manual))


@pytest.mark.parametrize(
    ("form", "text"), [("json", '{\r"a": }'), ("toml", "a = 1\nb = = 2\n"), ("yaml", "a: 1\n b: 2")]
)
def test_bad_data_names_its_line(form, text):
    with pytest.raises(DataError) as raised:
        parse_data(text, form)
    assert (raised.value.line, raised.value.limit) == (2, False)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(30))


@pytest.mark.parametrize(
    ("form", "text"),
    [("yaml", BOMB), ("yaml", "&a [*a]"), ("yaml", "[" * 10**5), ("json", "[" * 10**6)],
    ids=["aliases", "cycle", "deep-yaml", "deep-json"],
)
def test_endless_data_is_refused(form, text):
    with pytest.raises(DataError) as raised:
        parse_data(text, form)
    assert raised.value.limit


def test_yaml_merges_but_builds_no_objects():
    assert parse_data("a: &a {x: 1}\nb: {<<: *a}", "yaml")["b"] == {"x": 1}
    with pytest.raises(DataError):
        parse_data("!!python/object/apply:os.getcwd []", "yaml")


def test_a_pyproject_saved_as_utf16_is_not_passed_over(checkout):
    files = {"pyproject.toml": "[tool.daglint]\n".encode("utf-16"), "dags/a.py": ""}
    with pytest.raises(UsageError, match="saved as UTF-16"):
        checkout.entries(files)
