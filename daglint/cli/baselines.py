"""Applying, writing and pruning baseline files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from daglint.cli.analysis import top_of
from daglint.cli.terminal import note, warn
from daglint.lint import Result
from daglint.lint.baseline import Baseline, compare, dumps, is_conflicted, loads, without
from daglint.lint.fingerprint import Fingerprint, fingerprints
from daglint.lint.saving import replace_file
from daglint.project import UsageError, Workspace, paths
from daglint.report.text import counted
from daglint.report.view import relative

if TYPE_CHECKING:
    from daglint.cli.verdict import CheckOptions

_MAX_LISTED = 10


def apply_baselines(
    baselines: Mapping[str, Sequence[int]],
    workspace: Workspace,
    result: Result,
    options: CheckOptions,
    final: bool,
) -> tuple[list[int], int]:
    """The positions of the findings that are new, and the number of entries that are fixed."""
    new, obsolete = set(range(len(result.findings))), 0
    for path, covered in baselines.items():
        file = _File(path, workspace, result, creating=bool(options.write_baseline))
        found = file.fingerprints_at(covered)
        comparison = compare(file.entries, found)
        unknown = [covered[index] for index in comparison.new]
        new = new.difference(covered).union(() if options.write_baseline and final else unknown)
        if not final or options.stdin:
            continue
        # Findings vanish from code that could not be analysed, without having been fixed.
        broken = any(result.findings[position].rule == "syntax-error" for position in unknown)
        unsure = broken or bool(result.errors)
        fixed = [] if unsure else list(filter(file.was_looked_for, comparison.unmatched))
        if result.errors and options.write_baseline:
            warn(f"{file.name} was not written, because of internal errors")
        elif options.write_baseline:
            entries = [*found, *without(comparison.unmatched, fixed)]
            file.write(entries)
            note(f"wrote {counted(len(entries), 'finding')} to {file.name}")
        elif options.prune_baseline and unsure:
            warn(f"{file.name} was not pruned, because some code could not be analysed")
        elif options.prune_baseline:
            if fixed:
                file.write(without(file.entries, fixed))
            note(f"removed {counted(len(fixed), 'fixed finding')} from {file.name}")
        elif fixed:
            obsolete += len(fixed)
            _list_fixed(fixed, file)
    return sorted(new), obsolete


class _File:
    """A baseline on disk, and how its paths map onto this run's."""

    def __init__(self, path: str, workspace: Workspace, result: Result, *, creating: bool) -> None:
        self.name = paths.display(path)
        self._path, self._workspace, self._result = path, workspace, result
        folder = paths.parent(path)
        top = top_of(result)
        self._root, self.entries = self._read(creating) or Baseline(None, ())
        self._base = paths.absolute(self._root or top, folder)
        # A baseline that is new, or was moved, starts from the project.
        if (
            self._root is None
            or not self.entries
            or (not self._fits(self._base) and self._fits(top))
        ):
            self._base = top
            self._root = relative(top, folder) if paths.is_within(folder, top) else None

    def fingerprints_at(self, positions: Sequence[int]) -> list[Fingerprint]:
        findings = [self._result.findings[position] for position in positions]
        return fingerprints(findings, self._result.lines, lambda path: relative(path, self._base))

    def path_of(self, entry: Fingerprint) -> str:
        return paths.absolute(entry.path, self._base)

    def was_looked_for(self, entry: Fingerprint) -> bool:
        """Whether this run would have reported the entry's finding, were it still there."""
        path = self.path_of(entry)
        return (
            self._result.is_named(path)
            and (path in self._result.named or not self._is_passed_over(path))
            and self._result.is_selected(entry.rule, path)
        )

    def write(self, entries: Sequence[Fingerprint]) -> None:
        try:
            os.makedirs(paths.parent(self._path), exist_ok=True)
            replace_file(self._path, dumps(Baseline(self._root, entries)).encode())
        except OSError as error:
            raise UsageError(f"cannot write {self.name}: {error.strerror}") from error

    def _fits(self, base: str) -> bool:
        return any(os.path.exists(f"{base}/{e.path}") for e in self.entries)

    def _is_passed_over(self, path: str) -> bool:
        return os.path.exists(path) and self._workspace.is_excluded(path)

    def _read(self, creating: bool) -> Baseline | None:
        if not os.path.isfile(self._path):
            if os.path.exists(self._path):
                raise UsageError(f"the baseline `{self.name}` is not a regular file")
            if creating:
                return None
            hint = paths.missing_path_hint(self._path) or "; `--write-baseline` creates one"
            raise UsageError(f"the baseline `{self.name}` does not exist{hint}")
        try:
            with open(self._path, "rb") as file:
                data = file.read()
        except OSError as error:
            raise UsageError(f"cannot read {self.name}: {error.strerror}") from error
        if creating and (not data.strip() or is_conflicted(data)):
            return None
        return loads(data, self.name)


def _list_fixed(fixed: Sequence[Fingerprint], file: _File) -> None:
    tally = Counter((paths.display(file.path_of(entry)), entry.rule) for entry in fixed)
    for (path, rule), number in sorted(tally.items())[:_MAX_LISTED]:
        note(f"fixed: {rule} in {path}{f' ({number} times)' if number > 1 else ''}")
    note(
        f"{file.name} holds {counted(len(fixed), 'fixed finding')}; "
        "`--prune-baseline` removes what is fixed"
    )
