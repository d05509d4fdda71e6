"""Marks the argument of `probe.secret()`, and repeats that of `probe.echo()` everywhere."""

from daglint.lint.api import Edit, Fix, Note, Rule, Secret, finding, related
from probes import calls

RULE = Rule("error", secrets=True)


def check(file):
    for call in calls(file, "secret"):
        yield Secret(call.value.arguments.positional[0].site.location)
    for call in calls(file, "echo"):
        text = call.value.arguments.positional[0].text
        fix = Fix(f"Use {text}", "manual", (Edit(file.path, 0, 0, text),), note=text)
        place = related(file.document.locate((0, 0)), text)
        yield finding(call.site, f"saw {text}", cost=text, help=text, related=[place], fixes=[fix])
        yield Note({"text": text})
    for call in calls(file, "blurt"):
        raise ValueError(call.value.arguments.positional[0].text)
