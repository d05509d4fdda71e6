import pytest

from daglint.project import UsageError
from tests.lint.projects import CALLER, HARM, HEAD, HELPER, places, run
from tests.rules.support import write_project

pytestmark = pytest.mark.usefixtures("probes")

ON, OFF = "probe-harm", "probe-twice"


@pytest.mark.parametrize(
    ("settings", "command_line", "expected"),
    [
        ("", {}, {ON}),
        ("", {"select": ("ALL",)}, {ON, OFF}),
        ("", {"select": ("probes",)}, {ON, OFF}),
        ("", {"select": ()}, set()),
        ("", {"extend_select": (OFF,)}, {ON, OFF}),
        ("", {"select": (ON,), "ignore": ("probes",)}, {ON}),
        ("", {"select": ("probes",), "ignore": (ON,)}, {OFF}),
        ("", {"select": (ON,), "ignore": (ON,)}, set()),
        ("", {"extend_select": ("probes",), "ignore": ("ALL",)}, {ON, OFF}),
        (f"ignore: [{ON}]", {}, set()),
        (f"ignore: [{ON}]", {"select": ("probes",)}, {ON, OFF}),
        (f"ignore: [{ON}]", {"extend_select": (ON,)}, {ON}),
        (f"select: [{ON}]", {"ignore": ("ALL",)}, set()),
        (f"select: [{OFF}]", {}, {OFF}),
        ("per-file-ignores: {'dags/a.py': [probes]}", {"select": (ON,)}, set()),
        ("per-file-ignores: {'dags/b.py': [probes]}", {}, {ON}),
    ],
)
def test_precedence(settings, command_line, expected):
    source = HARM + "probe.claim('x')\nprobe.claim('x')\n"
    root = write_project({"dags/a.py": source, "daglint.yaml": settings})
    result = run(root, **{"select": None} | command_line)
    assert {found.rule for found in result.findings} & {ON, OFF} == expected
    assert {r for r in (ON, OFF) if result.is_selected(r, f"{result.root}/dags/a.py")} == expected


def test_the_settings_nearest_to_a_finding_decide():
    files = {
        "daglint.yaml": "",
        "dags/lib.py": HELPER,
        "dags/team/daglint.yaml": f"ignore: [{ON}]",
        "dags/team/a.py": CALLER + "probe.harm()\n",
    }
    found = places(run(write_project(files), select=None))
    assert [place for place in found if place[2] == ON] == [("dags/lib.py", 3, ON)]


def test_options_reach_the_rule():
    settings = f"rules: {{{ON}: {{at-caller: true}}}}"
    root = write_project({"dags/a.py": CALLER, "dags/lib.py": HELPER, "daglint.yaml": settings})
    assert places(run(root)) == [("dags/a.py", 3, ON)]


@pytest.mark.parametrize(
    ("settings", "select", "message"),
    [
        ("", ("probe-ham",), "unknown rule `probe-ham`; did you mean `probe-harm`?"),
        ("", ("all",), "did you mean `ALL`?"),
        ("ignore: [probs]", None, "daglint.yaml: unknown rule `probs`; did you mean `probes`?"),
        ("per-file-ignores: {x: [nonesuch]}", None, "unknown rule `nonesuch`"),
        ("rules: {probe-ham: {}}", None, "did you mean `probe-harm`?"),
        ("rules: {probes: {}}", None, "must name a single rule"),
        ("rules: {probe-harm: {at_caler: true}}", None, "did you mean `at-caller`?"),
        ("rules: {probe-harm: {at-caller: 3}}", None, "`rules.probe-harm.at-caller`: Expected"),
    ],
)
def test_mistakes_are_named(settings, select, message):
    with pytest.raises(UsageError) as error:
        run(write_project({"dags/a.py": HEAD, "daglint.yaml": settings}), select=select)
    assert message in str(error.value)
