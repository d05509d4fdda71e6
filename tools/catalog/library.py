"""All releases that are read, and name resolution among them."""

import hashlib
import pickle
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from daglint.catalog.names import is_airflow
from daglint.catalog.releases import MINORS, generation, only, since
from tools.catalog.facts import Alias, Meaning, Module
from tools.catalog.scan_module import scan_module
from tools.catalog.wheels import PROVIDER_PREFIX, Wheel, generation_three_floors

# Airflow's servers and examples. Their top package is recorded as dynamic, and not read.
_UNREAD = {
    "_vendor", "api_connexion", "api_fastapi", "cli", "example_dags", "migrations", "ui", "www",
    "www_rbac",
}  # fmt: skip
_SCANNER_FILES = ("facts", "lazy_imports", "scan_class", "scan_init", "scan_module", "syntax")


@dataclass(eq=False)
class Release:
    """One provider wheel, or all the core wheels of one Airflow minor."""

    label: str
    minors: int
    """The Airflow minors that it can be installed with."""
    is_core: bool
    modules: dict[str, Module] = field(default_factory=dict)


class Place(NamedTuple):
    """A module from which names are looked up, with the Airflow minor installed beside it."""

    release: Release
    module: str
    minor: int


@dataclass(eq=False)
class Definition:
    place: Place
    name: str
    meaning: Meaning | None
    """None for a module."""

    @property
    def dotted(self) -> str:
        return f"{self.place.module}.{self.name}".rstrip(".")


class Library:
    def __init__(self, wheels: list[Wheel]) -> None:
        self.releases = _releases(wheels)
        """Each distribution's newest release comes first."""
        self.minors = sum(release.minors for release in self.releases if release.is_core)
        self._holders: dict[str, list[Release]] = defaultdict(list)
        for release in self.releases:
            for module in release.modules:
                self._holders[module].append(release)
        self.resolve = cache(self._resolve)
        self._define = cache(self._definition)
        # Imports can run in circles.
        self._following: set[tuple[Place, str]] = set()
        self._choosing: set[tuple[Place, str]] = set()

    def lookup(self, place: Place, name: str) -> tuple[Definition | None, list[str]]:
        """What a dotted name in a module refers to, and the attributes left to take from it."""
        return self.resolve(f"{place.module}.{name}", place.release, place.minor)

    def _resolve(
        self, dotted: str, home: Release, minor: int
    ) -> tuple[Definition | None, list[str]]:
        parts = dotted.split(".")
        for depth in range(len(parts), 0, -1):
            module, rest = ".".join(parts[:depth]), parts[depth:]
            for release in self._installed(module, home, minor):
                place = Place(release, module, minor)
                if not rest:
                    parent = release.modules.get(".".join(parts[:-1]))
                    match parent and parent.names.get(parts[-1]):
                        case [(_, Alias(target)), *_] if target.startswith(f"{dotted}."):
                            return self.resolve(target, release, minor)
                    return Definition(place, "", None), []
                match self.choose(place, rest[0]):
                    case Alias(target) if (place, rest[0]) not in self._following:
                        self._following.add((place, rest[0]))
                        found = self.resolve(".".join([target, *rest[1:]]), release, minor)
                        self._following.remove((place, rest[0]))
                        return found
                    case None | Alias():
                        continue
                return self._define(place, rest[0]), rest[1:]
        return None, []

    def _definition(self, place: Place, name: str) -> Definition:
        return Definition(place, name, self.choose(place, name))

    def _installed(self, module: str, home: Release, minor: int) -> list[Release]:
        """The releases that may supply `module`, the likeliest first."""
        if module in home.modules:
            return [home]
        holders = self._holders.get(module, [])
        same_generation = generation(3) if minor & since(3, 0) else generation(2)
        later = [r for r in reversed(holders) if not r.is_core and r.minors & same_generation]
        return [*(r for r in holders if r.minors & minor), *later]

    def choose(self, place: Place, name: str) -> Meaning | None:
        """What a module binds `name` to: the first of its choices whose import works."""
        module = place.release.modules[place.module]
        choices = [meaning for mask, meaning in module.names.get(name, ()) if mask & place.minor]
        if len(choices) == 1 or (place, name) in self._choosing:
            return choices[0] if choices else None
        self._choosing.add((place, name))
        candidates = choices or [
            Alias(f"{star}.{name}") for star in module.stars if is_airflow(star)
        ]
        working = next((m for m in candidates if self._works(m, place)), None)
        self._choosing.remove((place, name))
        return working or (choices[0] if choices else None)

    def _works(self, meaning: Meaning, place: Place) -> bool:
        if not isinstance(meaning, Alias) or not is_airflow(meaning.target):
            return True
        found, _ = self.resolve(meaning.target, place.release, place.minor)
        return found is not None and bool(found.place.release.minors & place.minor)


def _releases(wheels: list[Wheel]) -> list[Release]:
    floors = generation_three_floors(wheels)
    releases: dict[object, Release] = {}
    wheels = sorted(wheels, key=lambda wheel: (wheel.name, wheel.version), reverse=True)
    with ProcessPoolExecutor() as pool:
        for wheel, modules in zip(wheels, pool.map(_scan_cached, wheels), strict=True):
            if wheel.name.startswith(PROVIDER_PREFIX):
                fits_three = wheel.name in floors and wheel.version >= floors[wheel.name]
                minors = since(*wheel.oldest_airflow) & ~(0 if fits_three else since(3, 0))
                releases[wheel] = Release(f"{wheel.name} {wheel.version}", minors, False, modules)
                continue
            # Task SDK 1.x belongs to Airflow 3.x.
            major = 3 if wheel.name.endswith("task-sdk") else wheel.version.major
            minor = only(major, wheel.version.minor)
            core = releases.setdefault(
                minor, Release(f"{major}.{wheel.version.minor}", minor, True)
            )
            core.modules |= modules
    return [release for release in releases.values() if release.minors]


def _scan_cached(wheel: Wheel) -> dict[str, Module]:
    """Scans are kept beside the wheel for as long as the scanner stays the same."""
    code = b"".join(Path(__file__).with_name(f"{n}.py").read_bytes() for n in _SCANNER_FILES)
    saved = wheel.root / f"scan-{hashlib.sha256(code + repr(MINORS).encode()).hexdigest()}"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(_scan(wheel.root)))
    modules: dict[str, Module] = pickle.loads(saved.read_bytes())
    return modules


def _scan(root: Path) -> dict[str, Module]:
    modules: dict[str, Module] = {}
    made_up: list[Module] = []
    for path in sorted((root / "airflow").rglob("*.py")):
        is_package = path.stem == "__init__"
        parts = path.relative_to(root).with_suffix("").parts[: -1 if is_package else None]
        if unread := next((n for n, part in enumerate(parts, 1) if part in _UNREAD), 0):
            name = ".".join(parts[:unread])
            modules[name] = Module(name, dynamic=True)
        elif all(part.isidentifier() for part in parts):
            module, *others = scan_module(path.read_bytes(), ".".join(parts), is_package)
            modules[module.name] = module
            made_up += others
    # A package registers these before any file of the same name is looked for.
    for module in made_up:
        if shadowed := modules.get(module.name):
            module.names = shadowed.names | module.names
        modules[module.name] = module
    return modules
