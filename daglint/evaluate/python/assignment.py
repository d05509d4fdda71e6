"""Assignment in all its forms."""

from __future__ import annotations

import libcst as cst

from daglint.evaluate.machine import STATEMENTS, Machine, registers
from daglint.evaluate.python import attributes, items, iteration, names, operators
from daglint.model.values import Value


def assign(m: Machine, target: cst.BaseExpression, value: Value) -> None:
    match target:
        case cst.Name():
            names.bind(m, target.value, value)
            m.note_binding("name", target.value, value, m.site(target))
        case cst.Attribute():
            owner = m.eval(target.value)
            attributes.set_attribute(m, owner, target.attr.value, value, m.site(target))
        case cst.Subscript():
            base = m.eval(target.value)
            items.set_item(m, base, items.subscript_key(m, target), value, m.site(target))
        case cst.Tuple() | cst.List():
            elements = target.elements
            starred = (i for i, each in enumerate(elements) if type(each) is cst.StarredElement)
            values = iteration.unpack(m, value, len(elements), next(starred, None), m.site(target))
            for element, part in zip(elements, values.copy(), strict=True):
                assign(m, element.value, part)


@registers(STATEMENTS, cst.Assign)
def _assign(m: Machine, node: cst.Assign) -> None:
    value = m.eval(node.value)
    for target in node.targets:
        assign(m, target.target, value)


@registers(STATEMENTS, cst.AnnAssign)
def _annotated(m: Machine, node: cst.AnnAssign) -> None:
    if node.value is not None:
        assign(m, node.target, m.eval(node.value))


@registers(STATEMENTS, cst.AugAssign)
def _augmented(m: Machine, node: cst.AugAssign) -> None:
    left, right = m.eval(node.target), m.eval(node.value)
    assign(m, node.target, operators.in_place(m, node.operator, left, right, m.site(node)))


@registers(STATEMENTS, cst.Del)
def _delete(m: Machine, node: cst.Del) -> None:
    targets: list[cst.BaseExpression] = [node.target]
    if isinstance(node.target, cst.Tuple | cst.List):
        targets = [element.value for element in node.target.elements]
    for each in targets:
        if isinstance(each, cst.Name):
            m.frame.scope.names.pop(each.value, None)
        elif isinstance(each, cst.Subscript):
            items.delete_item(m, m.eval(each.value), items.subscript_key(m, each))


def assigned_names(*nodes: cst.CSTNode) -> frozenset[str]:
    """The variables that targets, or the statements in blocks, may rebind."""
    found: set[str] = set()
    pending: list[object] = list(nodes)
    while pending:
        match node := pending.pop():
            case cst.Name():
                found.add(node.value)
            case cst.Tuple() | cst.List():
                pending += [element.value for element in node.elements]
            case cst.Assign():
                pending += [target.target for target in node.targets]
            case cst.AnnAssign() | cst.AugAssign():
                pending.append(node.target)
            case cst.For():
                pending += [node.target, node.body, node.orelse]
            case cst.If() | cst.While():
                pending += [node.body, node.orelse]
            case cst.Try() | cst.TryStar():
                pending += [node.body, node.orelse, node.finalbody, *node.handlers]
            case cst.With():
                pending += [node.body, *(item.asname.name for item in node.items if item.asname)]
            case cst.Match():
                pending += [case.body for case in node.cases]
            case cst.IndentedBlock() | cst.SimpleStatementSuite() | cst.SimpleStatementLine():
                pending += node.body
            case cst.Else() | cst.Finally() | cst.ExceptHandler() | cst.ExceptStarHandler():
                pending.append(node.body)
    return frozenset(found)
