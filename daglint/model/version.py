"""The Airflow release that a project targets."""

from typing import NamedTuple


class AirflowVersion(NamedTuple):
    """A target release; `None` stands for a part that is not known."""

    major: int | None = None
    minor: int | None = None

    @property
    def generations(self) -> tuple[int, ...]:
        """The catalogued generations to judge by. Airflow 1 is read as its successor."""
        if self.major is None:
            return (2, 3)
        return (3,) if self.major >= 3 else (2,)

    def __str__(self) -> str:
        return ".".join(str(part) for part in self if part is not None) or "unknown"
