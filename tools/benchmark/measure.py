"""Running one command and reading what it cost."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
# A child's peak memory starts at its parent's, so the parent has to be a small process.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
started = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
print(os.waitstatus_to_exitcode(status), wall, cpu, usage.ru_maxrss)
"""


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
    launch = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *case.command]
    done = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, check=True)
    status, wall, cpu, peak = map(float, done.stdout.split())
    if status not in (0, 1):
        raise RuntimeError(f"{case.name} exited with {status:.0f}: {case.command[:6]}")
    return Cost(wall, cpu, peak * _RSS_UNIT / 1e6)


def best_costs(cases: Sequence[Case], folder: Path, rounds: int) -> dict[str, Cost]:
    """Each case's least cost. Rounds take the cases in turn, so that load hits all alike."""
    seen: dict[str, list[Cost]] = {case.name: [] for case in cases}
    for _ in range(rounds):
        for case in cases:
            seen[case.name].append(measure(case, folder))
    return {name: Cost(*map(min, zip(*costs, strict=True))) for name, costs in seen.items()}
