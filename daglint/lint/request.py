"""What a front end asks of the engine, and what it gets back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from daglint.model.finding import Finding
from daglint.model.place import Location
from daglint.model.summary import FileSummary

Progress = Callable[[int, int], None]
"""Called with the number of files done and the number known of, which may grow."""


@dataclass(frozen=True)
class Request:
    """Paths may be relative to the working directory. `None` leaves a choice to the settings."""

    paths: tuple[str, ...] = (".",)
    config: str | None = None
    airflow_version: str | None = None
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    force_exclude: bool = False
    overlays: Mapping[str, str] = field(default_factory=dict)  # unsaved text, by path
    jobs: int | None = None  # at most this many workers; 0 analyses in this process
    cache: bool = True
    summaries: bool = False  # whether `Result.files` is wanted, which costs time to load


@dataclass(frozen=True, slots=True)
class InternalError:
    """A fault of daglint's own or of a plugin. The other files and rules were still checked."""

    path: str | None
    rule: str | None
    message: str  # one line
    traceback: str = ""


@dataclass(frozen=True)
class Result:
    """All text in it is masked already. Show source through `daglint.lint.masked_lines`."""

    root: str
    findings: tuple[Finding, ...] = ()  # those in the named paths, sorted by place
    files: tuple[FileSummary, ...] = ()  # of the whole project, if asked for; sorted by path
    named: frozenset[str] = frozenset()  # the checked files that lie in the named paths
    secrets: tuple[Location, ...] = ()
    errors: tuple[InternalError, ...] = ()
    suppressed: int = 0  # findings in the named paths that a comment hides
    analysed: int = 0  # files whose results did not come from the cache
    notes: tuple[str, ...] = ()  # one-line remarks for stderr
