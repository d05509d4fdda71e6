"""What a pull that finds nothing was probably meant to say."""

from collections.abc import Iterator

import libcst as cst

from daglint.model.dags import Dag, Task
from daglint.model.effects import Return
from daglint.model.objects import Function
from daglint.model.queries import options
from daglint.model.values import Mapping
from daglint.project.errors import nearest
from daglint_rules.xcom._keys import Pushers
from daglint_rules.xcom._pushes import RETURN_KEY, pushes_result, result_bodies


def for_missing_task(name: str, puller: Task, dag: Dag, pushers: Pushers) -> tuple[list[Task], str]:
    """The task that may have been meant, if any, and what to write."""
    # Of several like tasks, the one next to the puller is meant.
    tasks = sorted(
        (task for task in dag.tasks if task is not puller and task.task_id),
        key=lambda task: (task not in puller.upstream, task.group is not puller.group),
    )
    for task in tasks:
        if (task.task_id or "").endswith(f".{name}"):
            return [task], f"Write `{task.task_id}`: an id includes the prefixes of its groups."
    for task in tasks:
        if name in _python_names(task):
            return [task], f"Write the task's id, `{task.task_id}`; `{name}` is its Python name."
    for task in tasks:
        if name in pushers.keys(task).known:
            return [task], f"`{name}` is a key. Write `task_ids='{task.task_id}', key='{name}'`."
    if any(group.group_id == name for group in dag.groups):
        return [], f"`{name}` is a task group. Name the task in it that pushes the value."
    by_id = {task.task_id or "": task for task in tasks}
    if close := nearest(name, by_id):
        return [by_id[close]], f"Did you mean `{close}`?"
    return [], "Name the task that pushes the value, or add `dag_id` if it is in another DAG."


def _python_names(task: Task) -> Iterator[str]:
    if isinstance(task.function, Function):
        yield task.function.name
    for site in (task.site, *(step.site for step in task.born.stack[-1:])):
        statement = site.file.parent(site.node)
        for each in statement.targets if isinstance(statement, cst.Assign) else ():
            if isinstance(each.target, cst.Name):
                yield each.target.value


def for_missing_key(key: str, sources: list[Task], puller: Task, pushers: Pushers) -> str:
    if len(sources) == 1 and key != RETURN_KEY and _returns_member(sources[0], key):
        if pushes_result(sources[0]) is False:
            return "Set `do_xcom_push=True` on that task."
        return "Set `multiple_outputs=True` on that task, or pull the whole dict and index it."
    if len(sources) == 1 and key == RETURN_KEY and pushes_result(sources[0]) is False:
        return "Set `do_xcom_push=True` on that task."
    known = sorted({each for task in sources for each in pushers.keys(task).known})
    if close := nearest(key, known):
        return f"Did you mean `key='{close}'`?"
    others = puller.dag.tasks if puller.dag and key != RETURN_KEY else ()
    for task in others:
        if key in pushers.keys(task).known:
            return f"`{task.task_id}` pushes that key; pull from it."
    if known == [RETURN_KEY]:
        return "Leave out `key` to get the return value, or push the key."
    if known:
        return f"Push it, or pull a key that is pushed: {', '.join(f'`{k}`' for k in known[:6])}."
    return "Return or push the value there, or remove the pull."


def _returns_member(task: Task, key: str) -> bool:
    results = (end.value for body in result_bodies(task) for end in body.of(Return))
    return any(
        isinstance(each, Mapping) and key in each.entries
        for result in results
        for each in options(result)
    )
