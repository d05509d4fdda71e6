"""Running one command and reading what it cost."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, with child processes
    memory: float  # MB, of the largest process


class Case(NamedTuple):
    name: str
    command: Sequence[str]
    prepare: Callable[[], object] | None = None  # untimed, before each run
    environment: dict[str, str] | None = None


def measure(case: Case, folder: Path) -> Cost:
    if case.prepare is not None:
        case.prepare()
    # Compiled modules are kept, as they are for users.
    environment = (case.environment or dict(os.environ)) | {"PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    process = subprocess.Popen(
        case.command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{case.name} exited with {process.returncode}: {case.command[:6]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6)


def best_costs(cases: Sequence[Case], folder: Path, rounds: int) -> dict[str, Cost]:
    """Each case's least cost. Rounds take the cases in turn, so that load hits all alike."""
    seen: dict[str, list[Cost]] = {case.name: [] for case in cases}
    for _ in range(rounds):
        for case in cases:
            seen[case.name].append(measure(case, folder))
    return {name: Cost(*map(min, zip(*costs, strict=True))) for name, costs in seen.items()}
