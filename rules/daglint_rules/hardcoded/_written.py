"""A file's strings and their names, read off its tree.

The evaluator skips dead branches and `__main__` guards, but a secret there is still committed.
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from daglint.model.place import Document, Site
from daglint.model.values import Text, Unknown, Value
from daglint.source.strings import string_value, text_value
from daglint.source.walk import descendants
from daglint_rules.hardcoded._names import LOGIN_PAIRS, POSITIONS

DEFAULTING = frozenset({"get", "getenv", "setdefault", "pop", "putenv", "set"})
"""Functions whose first argument names what a later one holds."""

_DEFAULT_KEYWORDS = (None, "default", "default_var", "value", "fallback")
_STRINGS = (cst.SimpleString, cst.FormattedString, cst.ConcatenatedString)


class Written:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.strings: list[Text] = []
        self.prose: set[cst.CSTNode] = set()  # docstrings
        self.named: list[tuple[str, cst.BaseExpression]] = []
        for node in descendants(document.tree, skip=(cst.ConcatenatedString,)):
            if type(node) in _STRINGS:
                self.strings.append(self._text(node))
            elif type(node) is not cst.Name:
                self._note(node)

    def values(self, node: cst.BaseExpression) -> Iterator[Text]:
        """The strings that an expression may give."""
        pending = [node]
        while pending:
            match current := pending.pop():
                case cst.IfExp():
                    pending += (current.body, current.orelse)
                case cst.BooleanOperation():
                    pending += (current.left, current.right)
                case cst.Call(args=[_, default]) if _name(current.func) in DEFAULTING:
                    pending.append(default.value)
                case _ if type(current) in _STRINGS:
                    yield self._text(current)

    def _note(self, node: cst.CSTNode) -> None:
        match node:
            case cst.Arg(keyword=cst.Name(value=name)):
                self.named.append((name, node.value))
                if name in LOGIN_PAIRS and isinstance(node.value, cst.Tuple):
                    self.named += (("password", each.value) for each in node.value.elements[1:2])
            case cst.Call() if _name(node.func) in POSITIONS:
                position, name = POSITIONS[_name(node.func)]
                given = node.args[position : position + 1]
                self.named += ((name, each.value) for each in given if not each.keyword)
            case cst.Call(args=[key, *rest]) if rest and _name(node.func) in DEFAULTING:
                if isinstance(key.value, cst.SimpleString):
                    for argument in rest:
                        if (argument.keyword and argument.keyword.value) in _DEFAULT_KEYWORDS:
                            self._bind(key.value, argument.value)
            case cst.Assign():
                for target in node.targets:
                    self._bind(target.target, node.value)
            case cst.DictElement(key=cst.SimpleString()):
                self._bind(node.key, node.value)
            case cst.AnnAssign() | cst.NamedExpr() if node.value:
                self._bind(node.target, node.value)
            case cst.Param() if node.default:
                self._bind(node.name, node.default)
            case cst.Expr(value=cst.SimpleString()):
                self.prose.add(node.value)

    def _bind(self, target: cst.BaseExpression, value: cst.BaseExpression) -> None:
        if isinstance(target, cst.Tuple) and isinstance(value, cst.Tuple):
            for left, right in zip(target.elements, value.elements, strict=False):
                self._bind(left.value, right.value)
        elif name := _name(target):
            self.named.append((name, value))

    def _text(self, node: cst.CSTNode) -> Text:
        site = Site(self._document, node)
        if isinstance(node, cst.SimpleString):
            value = string_value(node)
            return Text(site, value if isinstance(value, str) else value.decode("latin-1"))
        parts: list[Value] = []
        while isinstance(node, cst.ConcatenatedString):
            parts += self._text(node.left).pieces
            node = node.right
        if not isinstance(node, cst.FormattedString):
            return Text(site, None, (*parts, self._text(node)))
        for content in node.parts:
            at = Site(self._document, content)
            if isinstance(content, cst.FormattedStringText):
                parts.append(Text(at, text_value(content, node)))
            else:
                parts.append(Unknown(at))
        return Text(site, None, tuple(parts))


def _name(node: cst.BaseExpression) -> str:
    match node:
        case cst.Name():
            return node.value
        case cst.Attribute():
            return node.attr.value
        case cst.SimpleString():
            return str(string_value(node))
        case cst.Subscript(
            slice=[cst.SubscriptElement(slice=cst.Index(cst.SimpleString() as key))]
        ):
            return _name(key)
    return ""
