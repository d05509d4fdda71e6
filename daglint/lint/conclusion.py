"""The reduce step: from the units of a project to the findings that stand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from daglint.lint.api import IdleSuppression, Note, Project
from daglint.lint.merging import apply_vetoes, merge, order
from daglint.lint.outcome import Outcome, touched
from daglint.lint.plan import Plan
from daglint.lint.registry import KnownRule
from daglint.lint.request import InternalError
from daglint.lint.suppression import Suppressions
from daglint.lint.unit import Unit
from daglint.model.finding import Finding
from daglint.model.place import Location
from daglint.model.run import Role
from daglint.model.summary import FileSummary
from daglint.project import UsageError


class Conclusion:
    """`only` narrows the work to findings that touch one file.

    Unless the units are `complete`, nothing may be concluded from what they lack: project steps
    can then only drop or amend findings, and fixes, which any other file may veto, are withheld.
    """

    def __init__(
        self, plan: Plan, units: Iterable[Unit], only: str | None = None, complete: bool = True
    ) -> None:
        self.errors: list[InternalError] = []
        self._plan = plan
        self._selection = plan.selection
        self._units = sorted(units, key=lambda unit: unit.job[:2])
        self._checked = [unit for unit in self._units if unit.job.path not in plan.excluded]
        self._only = only
        self._complete = complete
        self._files: dict[tuple[Role, ...], tuple[FileSummary, ...]] = {}
        self._notes: dict[str, list[Note]] = {}
        for unit in self._checked:
            for rule, notes in unit.notes.items():
                self._notes.setdefault(rule, []).extend(Note(data, unit.job.path) for data in notes)

    def outcome(self) -> Outcome:
        suppressions = Suppressions(self._units, self._selection.selectors, self._plan.workspace)
        findings = [found for found in self._reduced(self._merged()) if self._counts(found)]
        hidden = {id(found) for found in findings if self._is_hidden(found, suppressions)}
        findings = self._without_repeats(findings)
        about_comments = list(filter(self._counts, self._judge_suppressions(suppressions)))
        hidden |= {id(found) for found in about_comments if suppressions.hides(found)}
        findings = sorted(findings + about_comments, key=order)
        if not self._complete:
            findings = [
                found if id(found) in hidden else replace(found, fixes=()) for found in findings
            ]
        jobs = [unit.job for unit in self._checked]
        return Outcome(
            findings=tuple(found for found in findings if id(found) not in hidden),
            hidden=tuple(tuple(sorted(set(touched(f)))) for f in findings if id(f) in hidden),
            checked=tuple(job.path for job in jobs if job.role != "skipped"),
            skipped=tuple(job.path for job in jobs if job.role == "skipped"),
            secrets=tuple(sorted({place for unit in self._units for place in unit.secrets})),
        )

    def _merged(self) -> list[Finding]:
        strong = [f for unit in self._units if unit.job.role != "helper" for f in unit.findings]
        weak = [f for unit in self._units if unit.job.role == "helper" for f in unit.findings]
        if self._only:
            places = {f.location for f in strong + weak if self._only in touched(f)}
            strong, weak = ([f for f in some if f.location in places] for some in (strong, weak))
        vetoes = (veto for unit in self._units for veto in unit.vetoes)
        return apply_vetoes(merge(strong, weak), vetoes)

    def _reduced(self, findings: list[Finding]) -> list[Finding]:
        by_rule: dict[str, list[Finding]] = {}
        for finding in findings:
            # Vetting a fix that is withheld anyway would read every file of the project.
            kept = finding if self._complete else replace(finding, fixes=())
            by_rule.setdefault(finding.rule, []).append(kept)
        ran = {name for rules in {unit.job.rules for unit in self._units} for name in rules.split()}
        for name, rule in self._selection.rules.items():
            if rule.check_project and name in ran:
                mapped = by_rule.get(name, [])
                reduced = self._call(rule, rule.check_project, self._project(rule, mapped))
                places = {finding.location for finding in mapped}
                by_rule[name] = [f for f in reduced if self._complete or f.location in places]
        return [finding for some in by_rule.values() for finding in some]

    def _project(self, rule: KnownRule, findings: Sequence[Finding]) -> Project[Any]:
        workspace = self._plan.workspace
        roles = rule.declared.roles
        if roles not in self._files:
            self._files[roles] = tuple(u.summary for u in self._checked if u.job.role in roles)
        return Project(
            files=self._files[roles],
            notes=self._notes.get(rule.name, ()),
            findings=findings,
            workspace=workspace,
            options_for=lambda path: rule.options(
                workspace.settings_for(path).rules.get(rule.name, {})
            ),
        )

    def _call(
        self, rule: KnownRule, step: Callable[[Any], Iterable[Finding]], given: object
    ) -> list[Finding]:
        try:
            return merge([rule.claim(finding) for finding in step(given)])
        except UsageError:
            raise
        except Exception as error:
            self.errors.append(InternalError.of(error, None, rule.name))
            return []

    def _counts(self, finding: Finding) -> bool:
        path = finding.location.path
        if path in self._plan.excluded or (self._only and self._only not in touched(finding)):
            return False
        return finding.rule in self._selection.reported(path)

    def _is_hidden(self, finding: Finding, suppressions: Suppressions) -> bool:
        # Whether a comment is needed must not depend on which other files were named.
        own, extras = finding.location.path, self._plan.extras
        count = not finding.origins or any(p == own or p not in extras for p in finding.origins)
        return suppressions.hides(finding, count=count)

    def _without_repeats(self, findings: list[Finding]) -> list[Finding]:
        rules = self._selection.rules
        prevailing = {name for rule in rules.values() for name in rule.declared.yields_to}
        columns: dict[tuple[str, str, int], list[Location]] = {}
        for found in findings:
            if found.rule in prevailing:
                for place in (found.location, *(end.location for end in found.related if end.harm)):
                    columns.setdefault((found.rule, place.path, place.line), []).append(place)
        return [
            found
            for found in findings
            if not any(
                _overlap(found.location, other)
                for name in rules[found.rule].declared.yields_to
                for other in columns.get((name, *found.location[:2]), ())
            )
        ]

    def _judge_suppressions(self, suppressions: Suppressions) -> list[Finding]:
        rules = self._selection.rules
        failed = {error.rule for error in self.errors}
        cut_short = [unit for unit in self._units if not unit.whole and unit.job.role != "skipped"]
        doubtful = {path for unit in cut_short for path in (unit.job.path, *unit.summary.imported)}
        # A file that does not parse may be the one that reaches a helper's code.
        blind = any(
            not unit.parsed and unit.job.path not in self._plan.extras for unit in cut_short
        )

        def ran(unit: Unit, name: str) -> bool:
            path, role = unit.job[:2]
            return (
                self._complete
                and path not in doubtful
                and not (role == "helper" and (blind or path in self._plan.extras))
                and name not in failed
                and rules[name].check_suppressions is None
                and self._selection.runs_on(name, path)
            )

        idle: list[IdleSuppression] = [
            comment
            for unit in self._checked
            if unit.suppressions and unit.job.role != "skipped"
            if self._only in (None, unit.job.path)
            for comment in suppressions.idle(unit.job.path, partial(ran, unit))
        ]
        return [
            finding
            for rule in rules.values()
            if idle and rule.check_suppressions
            for finding in self._call(rule, rule.check_suppressions, idle)
        ]


def _overlap(first: Location, second: Location) -> bool:
    return first[1:3] < second[3:5] and second[1:3] < first[3:5]
