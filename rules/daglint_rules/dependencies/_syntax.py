"""What only the source can tell about a dependency. Imported on demand, as it needs libcst."""

from collections.abc import Iterator

import libcst as cst

from daglint.fix.layout import ancestors, file_of
from daglint.model.context import Context
from daglint.model.effects import Wiring
from daglint.model.place import Site
from daglint.model.run import Run
from daglint.model.values import Sequence, Value
from daglint.source.walk import descendants


def is_shift(node: cst.CSTNode | None) -> bool:
    return isinstance(node, cst.BinaryOperation) and isinstance(
        node.operator, cst.RightShift | cst.LeftShift
    )


def links_of(site: Site) -> list[cst.BinaryOperation]:
    """Every `>>` and `<<` of the expression that one belongs to, from left to right."""
    node = site.node
    while isinstance(parent := site.file.parent(node), cst.BinaryOperation):
        if not is_shift(parent) or parent.left is not node:
            break
        node = parent
    links = []
    while isinstance(node, cst.BinaryOperation) and is_shift(node):
        links.append(node)
        node = node.left
    return links[::-1]


def surroundings(run: Run, site: Site, context: Context) -> Iterator[cst.CSTNode]:
    """The nodes around a place, and around each call that leads to it."""
    for each in (site, *(step.site for step in run.path(context))):
        yield from ancestors(file_of(each), each.node)


def expects(run: Run, wiring: Wiring, error: str) -> bool:
    """Whether a handler around the dependency names the error, so that it is provided for."""
    return any(
        isinstance(name, cst.Name) and name.value == error
        for node in surroundings(run, wiring.site, wiring.context)
        if isinstance(node, cst.Try)
        for handler in node.handlers
        if handler.type is not None
        for name in (handler.type, *descendants(handler.type))
    )


def is_inside_with(run: Run, site: Site, context: Context) -> bool:
    return any(isinstance(node, cst.With) for node in surroundings(run, site, context))


def is_call(site: Site) -> bool:
    return isinstance(site.node, cst.Call)


def has_one_plain_argument(site: Site) -> bool:
    match site.node:
        case cst.Call(args=[cst.Arg(star="")]):
            return True
    return False


def inner_chains(wirings: list[Wiring]) -> Iterator[tuple[Wiring, Value]]:
    """Each dependency on the result of an earlier `>>` chain, with that chain's first operand."""
    heads: dict[cst.CSTNode, Value] = {}
    kept: dict[Value, tuple[Site, Value]] = {}
    for wiring in wirings:
        site = wiring.site
        if wiring.form != ">>" or not isinstance(node := site.node, cst.BinaryOperation):
            continue
        left, right = wiring.operands
        for item in (right, *(right.items if isinstance(right, Sequence) else ())):
            if item in kept and _stands_for(kept[item][0], node.right, right):
                yield wiring, kept[item][1]
        head = heads[node] = heads.get(node.left, left)
        parent = site.file.parent(node)
        is_continued = isinstance(parent, cst.BinaryOperation) and parent.left is node
        if not is_continued and not isinstance(parent, cst.Expr):
            kept[right] = (site, head)


def _stands_for(chain: Site, operand: cst.BaseExpression, value: Value) -> bool:
    """Whether an operand, or an item of it, is written as the chain or as a name for it."""
    display = value.site.node if isinstance(value, Sequence) else None
    written = [operand, *(each.value for each in getattr(display, "elements", ()))]
    node, parent = chain.node, chain.file.parent(chain.node)
    assert isinstance(node, cst.BinaryOperation)
    match parent:
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))]):
            # `load = extract >> Operator(...)` names the new task, not the chain.
            names_task = isinstance(node.right, cst.Call) and not isinstance(node.left, cst.Call)
            return not names_task and any(getattr(each, "value", None) == name for each in written)
        case cst.Arg():
            call = chain.file.parent(parent)
            method = getattr(getattr(call, "func", None), "attr", None)
            return display is not None and getattr(method, "value", None) == "append"
    return node in written or (display is not None and parent is display)
