"""The order in which a DAG's tasks are listed."""

from __future__ import annotations

from dataclasses import dataclass, field

from daglint.model.summary import DagSummary


@dataclass(slots=True)
class Step:
    """Tasks with the same neighbours on both sides, which a picture can show as one."""

    tasks: list[int]
    following: set[int] = field(default_factory=set)  # positions of later steps
    back: list[int] = field(default_factory=list)  # tasks that an edge returns to: a cycle


def steps_of(dag: DagSummary) -> list[Step]:
    """Upstream first, each chain kept together, and otherwise as written."""
    below: list[list[int]] = [[] for _ in dag.tasks]
    above: list[list[int]] = [[] for _ in dag.tasks]
    for up, down in sorted(set(dag.edges)):
        below[up].append(down)
        above[down].append(up)
    back = _back_edges(below, above)
    on_cycle = {task for edge in back for task in edge}
    alike: dict[object, Step] = {}
    steps = []
    for task in _sorted(below, back):
        alone = task in on_cycle or not (above[task] or below[task])
        key = task if alone else (tuple(above[task]), tuple(below[task]))
        if key not in alike:
            alike[key] = Step([])
            steps.append(alike[key])
        alike[key].tasks.append(task)
    position = {task: index for index, step in enumerate(steps) for task in step.tasks}
    for step in steps:
        first = step.tasks[0]
        step.back = [down for down in below[first] if (first, down) in back]
        step.following = {position[down] for down in below[first] if (first, down) not in back}
    return steps


def _back_edges(below: list[list[int]], above: list[list[int]]) -> set[tuple[int, int]]:
    """Edges without which there is no cycle."""
    back, seen, on_path = set(), set(), set()
    for root in sorted(range(len(below)), key=lambda task: bool(above[task])):
        stack = [] if root in seen else [(root, iter(below[root]))]
        while stack:
            task, rest = stack[-1]
            seen.add(task)
            on_path.add(task)
            down = next(rest, None)
            if down is None:
                on_path.remove(stack.pop()[0])
            elif down in on_path:
                back.add((task, down))
            elif down not in seen:
                stack.append((down, iter(below[down])))
    return back


def _sorted(below: list[list[int]], back: set[tuple[int, int]]) -> list[int]:
    forward = [[down for down in downs if (up, down) not in back] for up, downs in enumerate(below)]
    waiting = [0] * len(below)
    for downs in forward:
        for down in downs:
            waiting[down] += 1
    ready = [task for task in reversed(range(len(below))) if not waiting[task]]
    order = []
    while ready:
        order.append(task := ready.pop())
        for down in reversed(forward[task]):
            waiting[down] -= 1
            if not waiting[down]:
                ready.append(down)
    return order
