"""Finds a `>>` chain that is used as if it stood for its first task. It needs libcst."""

from collections.abc import Iterator
from itertools import pairwise

import libcst as cst

from daglint.model.effects import Wiring
from daglint.model.values import Sequence, Value
from daglint_rules.dependencies._operands import in_order
from daglint_rules.dependencies._tasks import tasks_in


def inner_chains(wirings: list[Wiring]) -> Iterator[tuple[Wiring, Value, Value]]:
    """Each edge into the result of an earlier chain: its start, and that chain's first operand."""
    heads: dict[cst.CSTNode, Value] = {}
    ends: dict[Value, tuple[Wiring, Value]] = {}
    for wiring in wirings:
        for before, after in pairwise(in_order(wiring)) if ends else ():
            for item in (after, *(after.items if isinstance(after, Sequence) else ())):
                if item in ends and _is_operand(*ends[item], wiring, after):
                    yield wiring, before, ends[item][1]
        if wiring.form == ">>" and isinstance(node := wiring.site.node, cst.BinaryOperation):
            left, right = wiring.operands
            head = heads[node] = heads.get(node.left, left)
            if not _is_statement_or_continued(wiring):
                ends[right] = (wiring, head)


def _is_statement_or_continued(chain: Wiring) -> bool:
    node = chain.site.node
    parent = chain.site.file.parent(node)
    is_continued = isinstance(parent, cst.BinaryOperation) and parent.left is node
    return is_continued or isinstance(parent, cst.Expr)


def _is_operand(chain: Wiring, head: Value, wiring: Wiring, value: Value) -> bool:
    """Whether an operand, or an item of it, is written as the chain or as a name for it."""
    site, calls = chain.site, list(chain.context.stack)
    while calls and isinstance(site.file.parent(site.node), cst.Return | cst.Lambda):
        call = calls.pop()
        # A helper that is handed the first task only appends to it.
        if not all(call in task.born.stack for task in tasks_in(head)):
            return False
        site = call.site
    display = value.site.node if isinstance(value, Sequence) else None
    written = [*_downstream_code(wiring), *(e.value for e in getattr(display, "elements", ()))]
    node, parent = site.node, site.file.parent(site.node)
    match parent:
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))]):
            is_named = any(getattr(each, "value", None) == name for each in written)
            return is_named and not _names_new_task(node)
        case cst.Arg() if node not in written:
            method = getattr(getattr(site.file.parent(parent), "func", None), "attr", None)
            return display is not None and getattr(method, "value", None) == "append"
    return node in written or (display is not None and parent is display)


def _downstream_code(wiring: Wiring) -> list[cst.BaseExpression]:
    match wiring.site.node:
        case cst.BinaryOperation(left=left, right=right):
            return [right if wiring.form == ">>" else left]
        case cst.Call(args=arguments) if wiring.form != "set_upstream":
            return [argument.value for argument in arguments]
    return []


def _names_new_task(node: cst.CSTNode) -> bool:
    """As in `load = extract >> Operator(...)`."""
    return (
        isinstance(node, cst.BinaryOperation)
        and isinstance(node.right, cst.Call)
        and not isinstance(node.left, cst.Call)
    )
