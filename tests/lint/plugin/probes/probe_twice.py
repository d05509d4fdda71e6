"""A name that several files pass to `probe.claim()`, or that `taken.txt` lists."""

from typing import NamedTuple

from daglint.lint.api import Note, Rule, finding
from daglint.model.place import Location
from probes import calls

RULE = Rule("warning", default=False, roles=("dag", "skipped"))


class Claim(NamedTuple):
    name: str | None
    location: Location


def check(file):
    for call in calls(file, "claim"):
        yield Note(
            Claim(getattr(call.value.arguments.positional[0], "text", None), call.site.location)
        )


def check_project(project):
    claims = [claim for _, claim in project.notes_as(Claim)]
    taken = (project.workspace.read_text(f"{project.workspace.root}/taken.txt") or "").split()
    names = [claim.name for claim in claims] + taken
    for claim in claims:
        if names.count(claim.name) > 1:
            yield finding(claim.location, f"{claim.name} is claimed twice")
