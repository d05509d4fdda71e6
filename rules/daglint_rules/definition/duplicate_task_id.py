"""Two tasks or groups of one DAG have the same id.

## Why it matters

Airflow cannot load the file. Only `@task` and `@task_group` functions number their repeats.
Airflow 2 also refuses a nested group that is named like an earlier one at the top level.

## Bad

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    for table in ["orders", "refunds"]:
        BashOperator(task_id="load", bash_command=f"load {table}")
```

## Good

```python
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders", schedule=None):
    for table in ["orders", "refunds"]:
        BashOperator(task_id=f"load_{table}", bash_command=f"load {table}")
```
"""

from collections.abc import Iterator

import libcst as cst

from daglint.fix.layout import ancestors, file_of
from daglint.lint.api import File, Finding, Rule, finding, related
from daglint.model.dags import Dag, Task, TaskGroup
from daglint.model.place import Site
from daglint.model.queries import text_of
from daglint.source.walk import descendants
from daglint_rules.definition._given import given
from daglint_rules.definition._loading import both_run, failure, is_excused
from daglint_rules.definition._problems import since

RULE = Rule("error")

_MOST_RIVALS = 8  # keeps the work linear where many branches each use one id
_DECISIONS = (cst.If, cst.IfExp, cst.Try, cst.BooleanOperation)

Node = Task | TaskGroup


def check(file: File) -> Iterator[Finding]:
    if file.version.major == 1:  # it only warned
        return
    for dag in file.run.dags:
        holders: dict[str, list[Node]] = {}
        nodes: list[Node] = [*dag.groups, *dag.tasks]
        for node in nodes:
            name = node.task_id if isinstance(node, Task) else node.group_id
            if name is None or node.info is None:
                continue
            earlier = holders.setdefault(name, [])
            rivals = _rivals(file, node, earlier, holders)
            first = next((each for each in rivals if _clash(each, node)), None)
            earlier.append(node)
            loop = None if first or not node.born.guard else _repeating_loop(dag, node)
            if (first or loop) and not is_excused(file.run, node.born):
                yield _finding(file, dag, name, node, first, loop)


def _rivals(
    file: File, node: Node, earlier: list[Node], holders: dict[str, list[Node]]
) -> list[Node]:
    rivals = earlier[:1] + earlier[-_MOST_RIVALS:]
    if _is_numbered(node):  # a `@task` function steps aside for tasks, but not for groups
        is_task = isinstance(node, Task)
        return [each for each in rivals if is_task and isinstance(each, TaskGroup)]
    if isinstance(node, TaskGroup) and file.version.major == 2 and since(file.version, 3):
        # Airflow 2 also looks for a nested group's id without its prefix.
        rivals += holders.get(text_of(node.id_value) or "", [])[:1]
    return rivals


def _is_numbered(node: Node) -> bool:
    if isinstance(node, Task):
        return node.decorator is not None
    return "add_suffix_on_collision" in node.arguments.keywords or node.arguments.open


def _clash(first: Node, second: Node) -> bool:
    if first.site == second.site and first.born.guard != second.born.guard:
        return False
    is_placed = all(
        (node.group if isinstance(node, Task) else node.parent)
        or not (node.arguments.open or "task_group" in node.arguments.keywords)
        for node in (first, second)
    )
    return is_placed and both_run(first.born.guard, second.born.guard)


def _id_site(node: Node) -> Site:
    argument = given(node, "task_id" if isinstance(node, Task) else "group_id")
    return argument.site if argument else node.site


def _repeating_loop(dag: Dag, node: Node) -> Site | None:
    """The loop over unknown data that builds the node on each pass, under one literal id."""
    arm = node.born.guard[-1]
    loop, group = arm[0], node.group if isinstance(node, Task) else node.parent
    if _is_numbered(node):
        return None
    if loop.kind != "loop" or arm in dag.born.guard or (group and arm in group.born.guard):
        return None
    if not _is_spelt_out(node) or node.arguments.open or _may_be_reused(node, loop.site):
        return None
    if any(
        name in node.arguments.keywords and node.arguments.keywords[name] is not owner
        for name, owner in (("dag", dag), ("task_group", group), ("parent_group", group))
    ):
        return None
    statement = loop.site.file.parent(loop.site.node)
    may_stop = statement is None or any(
        isinstance(each, cst.Break | cst.Return) for each in descendants(statement)
    )
    return None if may_stop else loop.site


def _is_spelt_out(node: Node) -> bool:
    """Whether the id is a literal argument of the constructor, or of a call that leads to it."""
    literal = node.id_value.site.node if node.id_value else None
    calls = (site.node for site in (node.site, *(step.site for step in node.born.stack)))
    return isinstance(literal, cst.SimpleString) and any(
        argument.value is literal for call in calls for argument in getattr(call, "args", ())
    )


def _may_be_reused(node: Node, loop: Site) -> bool:
    """Whether a helper that the loop calls may build it once, and hand it back on later passes."""
    around_loop = set(ancestors(file_of(loop), loop.node))
    for site in (node.site, *(step.site for step in reversed(node.born.stack))):
        outer = ancestors(file_of(site), site.node)
        helper = next((each for each in outer if isinstance(each, cst.FunctionDef)), None)
        if helper is None or helper in around_loop:
            return False
        if helper.decorators or any(isinstance(each, _DECISIONS) for each in descendants(helper)):
            return True
    return False


def _finding(
    file: File, dag: Dag, name: str, node: Node, first: Node | None, loop: Site | None
) -> Finding:
    place, others = _id_site(node), []
    taken = first.group_id if isinstance(first, TaskGroup) else name
    message = f"the id `{taken}` is used twice in one DAG"
    if loop is not None:
        message = f"every pass of a loop uses the id `{name}`"
        others.append(related(loop, "a second element here repeats the id"))
    elif first is not None:
        # Where one function builds both, the ids are told apart by its callers.
        paths = (
            [*(step.site for step in file.run.path(each.born)), _id_site(each)]
            for each in (first, node)
        )
        before, after = next(
            (pair for pair in zip(*paths, strict=False) if pair[0] != pair[1]), (place, place)
        )
        place = after if first.site == node.site else place
        others.append(related(before if first.site == node.site else _id_site(first), "first use"))
    return finding(
        place,
        message,
        cost=failure(file.run, node.born),
        help="Give each its own id; in a loop, put the loop's variable into it.",
        related=others,
        dags=[dag],
    )
