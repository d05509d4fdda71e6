"""Choose the releases to read, and unpack their wheels into a cache with uv.

Nothing is built or imported: only wheels are taken, without their dependencies.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.version import Version

from tools.catalog.wheels import PROVIDER_PREFIX, Wheel, generation_three_floors, read_cache

CORE_RELEASES = (
    "1.10.15", "2.0.2", "2.1.4", "2.2.5", "2.3.4", "2.4.3", "2.5.3", "2.6.3", "2.7.3", "2.8.4",
    "2.9.3", "2.10.5", "2.11.2", "3.0.6", "3.1.8", "3.2.2", "3.3.2", "3.4.1",
)  # fmt: skip


def download(cache: Path) -> None:
    """Fill `cache` with Airflow and the providers that its own metadata names."""
    cache.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(4) as pool:
        core = [w for ws in pool.map(lambda v: [*_core(cache, v)], CORE_RELEASES) for w in ws]
        floors = generation_three_floors(core)
        names = {r.name for w in core for r in w.requires if r.name.startswith(PROVIDER_PREFIX)}
        list(pool.map(lambda name: _provider(cache, name, floors.get(name)), sorted(names)))
    print(f"{len(read_cache(cache))} wheels of core and {len(names)} providers", file=sys.stderr)


def _core(cache: Path, version: str) -> Iterator[Wheel]:
    """Airflow 3 is split over three distributions, which pin one another."""
    pending = {"apache-airflow": f"=={version}"}
    for name in ("apache-airflow", "apache-airflow-core", "apache-airflow-task-sdk"):
        if name in pending:
            wheel = _fetch(cache, name + pending[name])
            if wheel is None:
                raise SystemExit(f"No wheel satisfies {name}{pending[name]}")
            pending = {r.name: str(r.specifier) for r in wheel.requires if not r.marker} | pending
            yield wheel


def _provider(cache: Path, name: str, floor: Version | None) -> None:
    """The first and last release for each generation, and the last of every major version.

    Providers remove names and parameters only in a major version, so these hold them all.
    """
    wheel = _fetch(cache, name)
    if wheel is None:
        print(f"{name}: no wheel is published", file=sys.stderr)
        return
    _fetch(cache, f"{name}>0.0.0", lowest=True)
    if floor:
        _fetch(cache, f"{name}>={floor}", lowest=True)
    while wheel:
        major, minor = wheel.version.major, wheel.version.minor
        by_minor = major == 0 or wheel.oldest_airflow >= (3, 0)
        wheel = _fetch(cache, f"{name}<{major}.{minor if by_minor else 0}")


def _fetch(cache: Path, requirement: str, lowest: bool = False) -> Wheel | None:
    """Unpack the wheel that satisfies `requirement`; None if there is none."""
    with tempfile.TemporaryDirectory(dir=cache, prefix=".") as scratch:
        target = Path(scratch, "wheel")
        command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps"]
        command += ["--only-binary=:all:", "--prerelease=disallow", f"--target={target}"]
        command += ["--resolution", "lowest" if lowest else "highest", requirement]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            if "No solution found" in result.stderr:
                return None
            raise SystemExit(f"Could not download {requirement}:\n{result.stderr}")
        wheel = Wheel.read(target)
        home = cache / f"{wheel.name}-{wheel.version}"
        if not home.exists():
            target.rename(home)
        return Wheel.read(home)
