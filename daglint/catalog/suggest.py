"""Near misses of real Airflow names."""

from collections.abc import Iterable
from difflib import get_close_matches

from daglint.catalog.names import Names, is_airflow
from daglint.catalog.store import shard_of


def nearest(names: Names, dotted: str, mask: int, packages: Iterable[str]) -> str | None:
    """Correct each part of `dotted` that does not exist; None unless a real name results."""
    path, *parts = dotted.split(".")
    for part in parts:
        if not names.present(f"{path}.{part}", mask):
            modules = [*packages, *names.table.keys(shard_of(path))]
            children = {m.rpartition(".")[2] for m in modules if m.rpartition(".")[0] == path}
            children |= {
                name
                for name, bindings in names.module(path).names.items()
                if any(target is None or is_airflow(target) for _, target in bindings)
            }
            real = [name for name in sorted(children) if names.present(f"{path}.{name}", mask)]
            part = _closest(part, real)
            if not part:
                return None
        path = f"{path}.{part}"
    return None if path == dotted else path


def _closest(word: str, candidates: list[str]) -> str:
    """The same words in another order or case, or else a close spelling."""
    for candidate in candidates:
        if sorted(candidate.lower().split("_")) == sorted(word.lower().split("_")):
            return candidate
    by_lower_case = {candidate.lower(): candidate for candidate in candidates}
    matches = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.8)
    return by_lower_case[matches[0]] if matches else ""
