"""How sure it is that a dependency is declared, and what follows if declaring it raises."""

from collections.abc import Iterable

from daglint.model.context import Context, Guard, implies
from daglint.model.dags import Task
from daglint.model.effects import Gap, Wiring
from daglint.model.place import Site
from daglint.model.run import Run


def consequence(run: Run, context: Context, error: str) -> str:
    """A sentence on what an exception raised in `context` does."""
    if run.traces[context.trace].when == "parse" and run.is_certain(context):
        return f"This raises {error}, so the file does not load and its DAGs disappear."
    return f"This raises {error} whenever it runs."


class Edges:
    """The conditions under which edges are made, for DAGs that are not wholly known."""

    def __init__(self, run: Run) -> None:
        self._vague = {gap.site for gap in run.effects(Gap, "parse")}
        self._guards: dict[Site, set[Guard]] = {}
        for wiring in run.effects(Wiring, "parse"):
            self._guards.setdefault(wiring.site, set()).add(wiring.context.guard)

    def guards(self, upstream: Task, downstream: Task) -> set[Guard] | None:
        """The edge is made if all of these hold. None if it is only one of several guesses."""
        site = upstream.downstream[downstream]
        born = {upstream.born.guard, downstream.born.guard}
        if upstream.dag is not None and upstream.dag is downstream.dag and upstream.dag.complete:
            return born
        is_stated = site in self._guards or site in (
            downstream.site,
            *downstream.arguments.sites.values(),
        )
        return (
            born | self._guards.get(site, set()) if is_stated and site not in self._vague else None
        )

    def are_sure(self, edges: Iterable[tuple[Task, Task]], given: Guard | None = None) -> bool:
        """Whether all are made whenever `given` holds, or else whenever the rarest one is made."""
        guards: set[Guard] = set()
        for edge in edges:
            if (needed := self.guards(*edge)) is None:
                return False
            guards |= needed
        strictest = max(guards, key=len) if given is None else given
        return all(implies(strictest, guard) for guard in guards)
