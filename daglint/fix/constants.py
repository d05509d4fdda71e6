"""Which expressions are constant, so that their value may be written out in their place."""

from __future__ import annotations

import libcst as cst

from daglint.fix.names import Symbol, dotted, names_of
from daglint.model.queries import walk
from daglint.model.values import Const, Mapping, Sequence, Text, Value
from daglint.source import SourceFile
from daglint.source.walk import descendants

_MAX_CHAIN = 20


def assignment_of(file: SourceFile, symbol: Symbol) -> cst.Assign | cst.AnnAssign | None:
    """The one plain assignment that gives a variable its value."""
    if len(symbol.writes) != 1 or symbol.declared:
        return None
    parent = file.parent(symbol.writes[0])
    statement = file.parent(parent) if isinstance(parent, cst.AssignTarget) else parent
    match statement:
        case cst.Assign(targets=[_]) | cst.AnnAssign(value=cst.BaseExpression()):
            return statement
    return None


def assigned_symbol(file: SourceFile, node: cst.CSTNode | None) -> Symbol | None:
    """The variable of a module or function that this statement, and nothing else, sets."""
    match node:
        case (
            cst.Assign(targets=[cst.AssignTarget(target=cst.Name() as name)])
            | cst.AnnAssign(target=cst.Name() as name)
        ):
            symbol = names_of(file).symbol(name)
            if assignment_of(file, symbol) and not isinstance(symbol.scope, cst.ClassDef):
                return symbol
    return None


def variables_in(file: SourceFile, node: cst.CSTNode) -> list[Symbol]:
    names = names_of(file)
    spelt = (each for each in (node, *descendants(node)) if isinstance(each, cst.Name))
    return [names.symbol(each) for each in spelt if names.role(each) == "read"]


def is_imported(file: SourceFile, symbol: Symbol) -> bool:
    """Also true of a name that the file never binds: a builtin, or one from `import *`."""
    owners = (file.parent(node) for node in symbol.writes)
    return all(
        isinstance(each, cst.ImportAlias | cst.AsName | cst.Attribute) for each in owners
    ) and not any(
        isinstance(file.parent(file.parent(node) or node), cst.WithItem | cst.ExceptHandler)
        for node in symbol.writes
    )


def is_constant(
    file: SourceFile, node: cst.CSTNode, given: cst.CSTNode | None = None, depth: int = 0
) -> bool:
    """Whether it is made of literals, names set once, and parameters of the function `given`."""
    calls = (each for each in (node, *descendants(node)) if isinstance(each, cst.Call))
    if depth > _MAX_CHAIN or any(not dotted(call.func).endswith(".format") for call in calls):
        return False
    for symbol in variables_in(file, node):
        assignment = assignment_of(file, symbol)
        if assignment and assignment.value:
            if not is_constant(file, assignment.value, None, depth + 1):
                return False
        elif not is_imported(file, symbol) and symbol.scope is not given:
            return False
    return True


def is_written_out(value: Value | None) -> bool:
    """Whether all of it stands in the source, as opposed to a data file or a file's own name."""
    return value is None or all(
        isinstance(each, Const | Mapping | Sequence)
        or (isinstance(each, Text) and each.method in (None, "str", "keyword"))
        for each in walk(value)
    )
