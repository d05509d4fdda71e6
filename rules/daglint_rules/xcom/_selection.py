"""Code that picks a few records, or the distinct values, out of many."""

from __future__ import annotations

import libcst as cst

from daglint.model.place import Site
from daglint.source.walk import descendants

_LITERAL_LISTS = (cst.List, cst.Tuple, cst.Set)


def is_picked(item: Site) -> bool:
    """Whether the loop that makes this item keeps only records with a given value in a field."""
    tests: list[cst.BaseExpression] = []
    node = item.node
    while (outer := item.file.parent(node)) and not isinstance(outer, cst.FunctionDef):
        match outer:
            case cst.If(test=test, body=body) if node is body and outer.orelse is None:
                tests.append(test)
            case cst.For(body=cst.IndentedBlock(body=[cst.If(test=test, orelse=None)])):
                return _picks(test, outer.target)
            case cst.For():
                return any(_picks(test, outer.target) for test in tests)
            case cst.CompFor() | cst.ListComp() | cst.GeneratorExp() | cst.DictComp():
                loop = outer if isinstance(outer, cst.CompFor) else outer.for_in
                return any(_picks(condition.test, loop.target) for condition in loop.ifs)
        node = outer
    return False


def _picks(test: cst.BaseExpression, record: cst.BaseExpression) -> bool:
    match test:
        case cst.BooleanOperation(operator=cst.And()):
            return _picks(test.left, record) or _picks(test.right, record)
        case cst.Comparison(left=left, comparisons=[link]) if isinstance(record, cst.Name):
            listed = isinstance(link.operator, cst.In) and type(link.comparator) in _LITERAL_LISTS
            names = (each.value for each in descendants(left) if isinstance(each, cst.Name))
            return (listed or isinstance(link.operator, cst.Equal)) and record.value in names
    return False


def is_from_set(container: Site) -> bool:
    """Whether this is `list(...)` or `sorted(...)` of a set, and so has each value once."""
    match container.node:
        case cst.Call(args=[cst.Arg(value=cst.SetComp() | cst.Call(func=cst.Name("set"))), *_]):
            return True
    return False
