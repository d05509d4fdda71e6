"""All of the engine that needs the rules: it keeps units and workers from one check to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from daglint.lint.cache import Cache
from daglint.lint.checker import Checker
from daglint.lint.collection import Collection
from daglint.lint.conclusion import Conclusion
from daglint.lint.masking import Masker, masker_for
from daglint.lint.outcome import Outcome, Verdict
from daglint.lint.plan import Plan
from daglint.lint.pool import Pool, WorkerError
from daglint.lint.registry import load_registry
from daglint.lint.request import InternalError, Progress, Request
from daglint.lint.selection import Selection
from daglint.lint.stored_outcome import save_outcome, still_hold
from daglint.lint.stored_units import StoredUnits
from daglint.lint.unit import Job, Key, Unit
from daglint.model.run import Role
from daglint.project import Inputs, Workspace

_IMPORTERS_REDONE = 3
"""How many files that import an edited helper are checked again at once, to place its findings."""


class Analysis:
    def __init__(
        self, request: Request, workspace: Workspace, cache: Cache | None, name: str
    ) -> None:
        self._request = request
        self._workspace = workspace
        self._cache = cache
        self._name = name
        self._registry = load_registry()
        self._store = StoredUnits(cache, name) if cache else None
        self.pool = Pool(Checker(workspace), request.jobs)
        self.selection = self._select()
        self._known: dict[Key, Unit] = {}
        self._verified: set[Key] = set()  # known to hold since the last change
        self._loaded = False
        self._project: tuple[Plan, dict[Key, Unit], list[str]] | None = None

    def changed(self) -> None:
        self._verified.clear()

    def dependencies(self, extras: Mapping[str, Role]) -> dict[str, Inputs]:
        if self._project is None:
            self.check_project(extras, None)
        units = self._project[1].values() if self._project else ()
        return {unit.job.path: unit.inputs for unit in units}

    def check_project(self, extras: Mapping[str, Role], progress: Progress | None) -> Verdict:
        if self._store and not self._loaded:
            stored = self._store.load(self._workspace)
            self._known |= stored
            self._verified |= stored.keys()
            self._loaded = True
        with self._workspace.recording() as inputs:
            entries = self._workspace.entries()
            self.selection = self._select()
            plan = Plan(self._workspace, self.selection, entries)
            collection = Collection(plan, self.pool, self._reusable, progress)
            try:
                collection.add_project(entries, extras)
            except WorkerError as failure:
                return Verdict(Outcome(), errors=(failure.error,))
            conclusion = Conclusion(plan, collection.units.values())
            outcome = conclusion.outcome()
        units = collection.units
        self._project = plan, units, list({p.rpartition("/")[0]: p for p in entries}.values())
        # Units for files named on another occasion stay, as long as they hold.
        self._known = {key: self._known[key] for key in self._verified} | units
        self._verified = set(self._known)
        masker = masker_for(outcome.secrets, self._workspace)
        verdict = self._verdict(outcome, plan, units, conclusion.errors, masker, collection)
        if self._cache and self._store and not self._workspace.spec.overlays:
            if collection.fresh:
                self._store.save(_storable(self._known.values(), masker))
            united = _united(inputs, units.values())
            if united and not plan.extras and not verdict.errors:
                stored_outcome = (
                    masker.mask(outcome) if self._request.secret_edits else verdict.outcome
                )
                code = self._registry.code, self._store.rule_stamp
                save_outcome(self._cache, self._name, stored_outcome, verdict.files, united, *code)
        return verdict

    def check_file(self, path: str) -> Verdict:
        """One file as it now stands, beside the rest of the project as it was last checked."""
        last_plan, last, folders = self._project or (None, {}, [])
        self.selection = self._select()
        plan = Plan(self._workspace, self.selection, folders)
        others = {key: unit for key, unit in last.items() if key[0] != path}
        stale = [
            unit
            for unit in others.values()
            if path in unit.summary.imported and not self._reusable(unit.job)
        ]
        role = self._role(path, last)
        collection = Collection(plan, self.pool, self._reusable, None)
        try:
            redone = [plan.job(*unit.job[:2]) for unit in _telling(stale, path)]
            known = {key[0] for key in others if key[1] != "helper"}
            collection.add([plan.job(path, role), *redone], but=known)
        except WorkerError as failure:
            return Verdict(Outcome(), errors=(failure.error,))
        self._known |= collection.units
        self._verified |= collection.units.keys()
        outdated = {u.job[:2]: replace(u, findings=(), vetoes=()) for u in stale}
        units = others | outdated | collection.units
        if last_plan:
            plan.excluded |= last_plan.excluded
            plan.extras = last_plan.extras | ({path} if (path, role) not in last else set())
            self._project = last_plan, last | collection.units, folders
        plan.excluded.discard(path)
        complete = last_plan is not None and outdated.keys() <= collection.units.keys()
        conclusion = Conclusion(plan, units.values(), path, complete)
        outcome = conclusion.outcome()
        masker = masker_for(outcome.secrets, self._workspace)
        shown = collection.units
        verdict = self._verdict(outcome, plan, shown, conclusion.errors, masker, collection)
        return verdict._replace(complete=complete)

    def ask(self, path: str, question: Callable[..., Any], *arguments: object) -> Any:
        role = self._role(path, self._project[1] if self._project else {})
        return self.pool.ask(path, role, question, *arguments)

    def _role(self, path: str, units: Mapping[Key, Unit]) -> Role:
        role = self._workspace.role_of(path)
        return "helper" if role == "skipped" or (path, "helper") in units else role

    def _select(self) -> Selection:
        return Selection(self._request, self._workspace, self._registry)

    def _reusable(self, job: Job) -> Unit | None:
        key = job[:2]
        unit = self._known.get(key)
        if unit is None or unit.job[:3] != job[:3]:
            return None
        if key not in self._verified and not still_hold(self._workspace, unit.inputs):
            return None
        self._verified.add(key)
        return unit

    def _verdict(
        self,
        outcome: Outcome,
        plan: Plan,
        units: Mapping[Key, Unit],
        late_errors: list[InternalError],
        masker: Masker,
        collection: Collection,
    ) -> Verdict:
        ordered = [units[key] for key in sorted(units)]
        files = [
            u.summary
            for u in ordered
            if u.job.role != "skipped" and u.job.path not in plan.excluded
        ]
        errors = [*self._registry.errors, *(e for u in ordered for e in u.errors), *late_errors]
        return Verdict(
            masker.mask(outcome, keep_edits=self._request.secret_edits),
            masker.mask(tuple(files)),
            masker.mask(tuple(dict.fromkeys(errors))),
            len(collection.fresh),
        )


def _storable(units: Iterable[Unit], masker: Masker) -> list[Unit]:
    """Leaves out each unit that holds a secret. Masked, it would no longer be exact."""
    return [unit for unit in units if unit.repeatable and masker.mask(unit) is unit]


def _united(inputs: Inputs, units: Iterable[Unit]) -> Inputs | None:
    """All that an outcome rests on; None if a file changed meanwhile, or a worker crashed."""
    pairs = set(inputs.items())
    for unit in units:
        if not unit.repeatable:
            return None
        pairs.update(unit.inputs.items())
    united = dict(pairs)
    return united if len(united) == len(pairs) else None


def _telling(importers: list[Unit], path: str) -> list[Unit]:
    """The few importers that had most findings in a helper; one at least, if there is any."""
    entries = [unit for unit in importers if unit.job.role in ("dag", "plugin")]
    entries.sort(key=lambda unit: -sum(found.location.path == path for found in unit.findings))
    chosen: list[Unit] = []
    seen: set[object] = set()
    for unit in entries:
        places = {found.location for found in unit.findings if found.location.path == path}
        if len(chosen) < _IMPORTERS_REDONE and (not chosen or places - seen):
            chosen.append(unit)
            seen |= places
    return chosen
