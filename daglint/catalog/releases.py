"""Sets of Airflow minors: bit masks in memory, spans such as `2.3-2.11,3.1-` on disk."""

from functools import cache
from itertools import groupby

from daglint.model.version import AirflowVersion

MINORS = ((1, 10), *((2, minor) for minor in range(12)), *((3, minor) for minor in range(5)))
EVERY = (1 << len(MINORS)) - 1
_LABELS = [f"{major}.{minor}" for major, minor in MINORS]


@cache
def since(major: int, minor: int) -> int:
    return sum(1 << index for index, known in enumerate(MINORS) if known >= (major, minor))


def generation(major: int) -> int:
    return since(major, 0) & ~since(major + 1, 0)


def only(major: int, minor: int) -> int:
    return since(major, minor) & ~since(major, minor + 1)


def newest(mask: int) -> int:
    return 1 << mask.bit_length() >> 1


def each(mask: int) -> list[int]:
    """The single minors in `mask`, newest first."""
    return [1 << index for index in reversed(range(len(MINORS))) if mask >> index & 1]


def could_be(version: AirflowVersion) -> int:
    """The catalogued minors that a project on `version` could be running."""
    if version.major == 1:
        return generation(1) | generation(2)
    mask = sum(generation(major) for major in version.generations)
    if version.major is None or version.minor is None:
        return mask
    return only(version.major, version.minor) or newest(mask)


def is_newer_than_catalog(version: AirflowVersion) -> bool:
    return (version.major or 0, version.minor or 0) > MINORS[-1]


@cache
def parse_span(span: str) -> int:
    mask = 0
    for part in filter(None, span.split(",")):
        first, dash, last = part.partition("-")
        end = _LABELS.index((last or _LABELS[-1]) if dash else first)
        mask |= (2 << end) - (1 << _LABELS.index(first))
    return mask


def format_span(mask: int) -> str:
    """A run that reaches the newest minor stays open, so a new release changes few lines."""
    parts = []
    for included, run in groupby(range(len(MINORS)), key=lambda index: mask >> index & 1):
        labels = [_LABELS[index] for index in run]
        if included and labels[-1] == _LABELS[-1]:
            parts.append(f"{labels[0]}-")
        elif included:
            parts.append(labels[0] if len(labels) == 1 else f"{labels[0]}-{labels[-1]}")
    return ",".join(parts)
