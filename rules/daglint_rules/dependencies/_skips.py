"""Which tasks are surely skipped, for each way in which a DAG's branches may go."""

from functools import reduce
from graphlib import CycleError, TopologicalSorter
from operator import and_, or_

from daglint.model.dags import Dag, Task
from daglint.model.objects import Function
from daglint.model.queries import is_none, text_of
from daglint.model.values import Sequence, Text, Unknown, Value
from daglint_rules.dependencies._branches import outcomes, targets
from daglint_rules.dependencies._tasks import trigger_rule

_NEED_ALL = ("all_success", "none_skipped")
_NEED_ONE = ("none_failed_min_one_success", "one_success", "one_done", "none_failed_or_skipped")


class Skips:
    """Each way of each branch is one bit, so that a single pass over the DAG tries them all."""

    def __init__(self, dag: Dag) -> None:
        try:
            graph = {task: task.upstream for task in dag.tasks}
            self.order = list(TopologicalSorter(graph).static_order())
        except CycleError:
            self.order = []
        self._ways: dict[Task, int] = {}
        self._chosen = dict.fromkeys(self.order, 0)
        self._skipped = dict.fromkeys(self.order, 0)
        self._after = dict.fromkeys(self.order, 0)  # the ways of the branches upstream
        self._starved = dict.fromkeys(self.order, 0)  # the ways already blamed, here or upstream
        ids, bit = targets(dag), 1
        for task in self.order:
            for way in _ways_of(task, ids):
                self._ways[task] = self._ways.get(task, 0) | bit
                for chosen in way:
                    self._chosen[chosen] |= bit
                bit <<= 1
        followed: dict[Task, int] = {}
        self._blamed: dict[Task, Task] = {}
        for task in self.order:
            followed[task] = reduce(
                or_, map(followed.__getitem__, task.upstream), self._chosen[task]
            )
            self._settle(task, followed[task])

    def _settle(self, task: Task, followed: int) -> None:
        if not task.upstream:
            return
        rule, above = trigger_rule(task), [self._skipped[each] for each in task.upstream]
        direct = reduce(or_, (self._ways.get(each, 0) for each in task.upstream))
        spread = reduce(or_ if rule in _NEED_ALL else and_, above)
        is_sensitive = rule in _NEED_ALL or rule in _NEED_ONE
        self._skipped[task] = (direct & ~followed) | (spread if is_sensitive else 0)
        self._after[task] = reduce(or_, map(self._after.__getitem__, task.upstream), direct)
        self._starved[task] = reduce(or_, map(self._starved.__getitem__, task.upstream))
        if len(above) > 1 and rule in _NEED_ALL and spread:
            for branch, ways in self._ways.items():
                if not self._starved[task] & ways and self._starves(branch, task, spread & ways):
                    self._starved[task] |= ways
                    self._blamed.setdefault(task, branch)

    def _starves(self, branch: Task, task: Task, lacking: int) -> bool:
        """`lacking` holds the branch's ways in which an upstream task is skipped."""
        if task in branch.downstream and lacking & self._chosen[task]:
            return True
        ways = self._ways[branch]
        sides = [each for each in task.upstream if self._after[each] & ways]
        return lacking == ways and any(ways & ~self._skipped[each] for each in sides)

    def branch_that_starves(self, task: Task) -> Task | None:
        """A branch that skips one of the task's upstreams always, or when it chooses the task."""
        return self._blamed.get(task)

    def may_skip(self, branch: Task, task: Task) -> bool:
        return bool(self._skipped[task] & self._ways[branch])


def _ways_of(branch: Task, ids: dict[str, list[Task]]) -> list[list[Task]]:
    """The tasks that the branch chooses together, for each choice. Empty if one is not known."""
    ways: list[list[Task]] = []
    for outcome in outcomes(branch):
        value, names = outcome.value, [text_of(each) for each in outcome.ids]
        if is_none(value):
            ways.append([])
        elif None not in names and not (isinstance(value, Sequence) and value.open):
            ways.append([task for name in names for task in ids.get(name or "", ())])
        elif _is_one_id(branch, value):
            ways += [way for way in ids.values() if not branch.downstream.keys().isdisjoint(way)]
        else:
            return []
    return ways


def _is_one_id(branch: Task, value: Value) -> bool:
    if not isinstance(value, Unknown):
        return isinstance(value, Text)
    node = branch.function.node if isinstance(branch.function, Function) else None
    annotation = getattr(getattr(node, "returns", None), "annotation", None)
    return value.type == "str" or getattr(annotation, "value", None) == "str"
