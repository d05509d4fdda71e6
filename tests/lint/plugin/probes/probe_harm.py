"""`probe.harm()` while loading, reported at the last hop on the way to it if `at-caller`."""

from dataclasses import dataclass

from daglint.lint.api import Edit, Fix, Rule, Veto, finding
from probes import calls


@dataclass(frozen=True)
class Options:
    at_caller: bool = False


RULE = Rule("warning", options=Options)


def check(file):
    for call in calls(file, "harm", "parse"):
        steps = file.run.path(call.context)
        site = steps[-1].site if steps and file.options.at_caller else call.site
        fix = Fix("Remove it", "safe", (Edit(site.file.path, *site.span, "None"),))
        route = file.route(call.context, call.site, "harm")
        yield finding(site, "harm", related=route, fixes=[] if calls(file, "unfixable") else [fix])
        if calls(file, "veto"):
            yield Veto(site.location, reason="another file needs it")
    for call in calls(file, "blame"):
        name = call.value.arguments.positional[0].text
        yield finding(file.workspace.text_file(f"{file.workspace.root}/{name}").locate((0, 1)), "x")
