"""Follow a constructor's parameters to the attributes and base constructors that they reach."""

import ast
from collections.abc import Iterable

from tools.catalog.facts import BaseCall, Flow, Init, Parameter
from tools.catalog.syntax import assignment, dotted, last_name, strings

_NOTHING: Flow = frozenset()
# These hand on the strings in their argument unchanged, where rendering still finds them.
_CARRIERS = {"list", "tuple", "dict", "copy", "deepcopy", "cast", "convert_env_vars"}
# These answer alike for a string and for the template that yields it.
_BLIND_TESTS = {"isinstance", "callable", "bool", "exactly_one", "at_most_one", "type", "hasattr"}
# These look at the shape of the arguments, or for a suffix that names a template file.
_BLIND_TESTS |= {"bind", "bind_partial", "_is_inline_command"}
_EMPTY = {"None", "''", "[]", "{}", "()", "set()", "dict()", "list()"}
_REPORTS = {"warn", "debug", "info", "warning"}
_MUTATORS = {"update", "append", "extend", "setdefault", "insert", "add"}


def scan_init(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Init:
    reader = _Reader(function.args)
    reader.block(function.body)
    init = reader.init
    passed_on = any(call.passes_kwargs for call in init.base_calls)
    init.swallows = bool(reader.kwargs) and not reader.rejects and (reader.edits or not passed_on)
    return init


def _parameters(arguments: ast.arguments) -> list[Parameter]:
    ordered = [*arguments.posonlyargs, *arguments.args]
    padding: list[ast.expr | None] = [None] * (len(ordered) - len(arguments.defaults))
    named = [*ordered, *arguments.kwonlyargs]
    defaults = [*padding, *arguments.defaults, *arguments.kw_defaults]
    return [
        Parameter(argument.arg, argument in ordered, ast.unparse(default) if default else None)
        for argument, default in zip(named, defaults, strict=True)
    ][1:]


class _Reader:
    def __init__(self, arguments: ast.arguments) -> None:
        self.init = Init(_parameters(arguments))
        self.args = arguments.vararg and arguments.vararg.arg
        self.kwargs = arguments.kwarg and arguments.kwarg.arg
        self.flows = {p.name: frozenset([p.name]) for p in self.init.parameters}
        self.rejects = False
        self.edits = False
        """Whether `**kwargs` is changed in a way that cannot be followed."""

    def block(self, body: Iterable[ast.AST]) -> None:
        for statement in body:
            targets, value = assignment(statement)
            match statement:
                case ast.Raise():
                    pass
                case ast.If(test=test):
                    if dotted(test) == self.kwargs:
                        self.rejects |= any(isinstance(n, ast.Raise) for n in ast.walk(statement))
                    self.test(test)
                    self.block([*statement.body, *statement.orelse])
                case ast.Expr(value=expression):
                    self.flow(expression)
                case ast.AugAssign(target=target, value=added):
                    self.store(target, self.inspect([target, added]))
                case ast.For(target=target, iter=items):
                    self.store(target, self.inspect([items]))
                    self.block(statement.body)
                case ast.Delete(targets=[ast.Subscript(value=owner, slice=key)]):
                    if dotted(owner) == self.kwargs:
                        self.init.popped.update(strings(key))
                        self.edits |= not strings(key)
                case ast.expr():
                    self.inspect([statement])
                case _ if value:
                    flow = self.flow(value)
                    for target in targets:
                        self.store(target, flow)
                case _:
                    self.block(ast.iter_child_nodes(statement))

    def store(self, target: ast.expr, flow: Flow) -> None:
        name = dotted(target)
        match target:
            case ast.Subscript(value=owner, slice=key) if dotted(owner) == self.kwargs:
                self.supply(strings(key)[:1], flow)
            case ast.Subscript(value=owner):
                self.store(owner, flow)
            case ast.Tuple(elts=items):
                self.init.inspected |= flow
                for item in items:
                    self.store(item, flow)
            case ast.Name():
                self.edits |= name == self.kwargs
                self.flows[name] = self.flows.get(name, _NOTHING) | flow
            case ast.Attribute() if name.startswith("self._unrendered_"):
                pass  # A copy of the template, kept in order to render it again.
            case ast.Attribute(value=ast.Name(id="self"), attr=attribute):
                self.init.stores[attribute] = self.init.stores.get(attribute, _NOTHING) | flow
            case ast.Attribute(value=owner):
                self.init.inspected |= flow
                self.store(owner, flow)

    def supply(self, names: Iterable[str], flow: Flow) -> None:
        self.init.supplied.update(names)
        self.init.inspected |= flow
        for name in names:
            self.flows[f"**{name}"] = flow

    def inspect(self, nodes: Iterable[ast.AST]) -> Flow:
        flow = self.union(nodes)
        self.init.inspected |= flow
        return flow

    def union(self, nodes: Iterable[ast.AST]) -> Flow:
        return _NOTHING.union(*map(self.flow, nodes))

    def test(self, node: ast.AST) -> None:
        """Asking whether a value was given does not inspect it."""
        if isinstance(node, ast.BoolOp):
            for value in node.values:
                self.test(value)
        else:
            self.flow(node)

    def flow(self, node: ast.AST) -> Flow:
        match node:
            case ast.Name(id=name):
                return self.flows.get(name, _NOTHING)
            case ast.Attribute(value=ast.Name(id="self"), attr=attribute):
                return self.init.stores.get(attribute, _NOTHING) | {f"self.{attribute}"}
            case ast.Subscript(value=owner, slice=key) if dotted(owner) == self.kwargs:
                self.init.peeked.update(strings(key))
                return frozenset(strings(key))
            case ast.Call():
                return self.call(node)
            case ast.BoolOp(op=ast.Or(), values=[*_, last]) if ast.unparse(last) not in _EMPTY:
                # An empty string would give way to the default, and a template never does.
                return self.inspect(node.values)
            case ast.BoolOp(values=values):
                return self.union(values)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                self.test(test)
                return self.union([body, orelse])
            case ast.UnaryOp(op=ast.Not()) | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                for child in ast.iter_child_nodes(node):
                    self.test(child)
                return _NOTHING
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return self.union(items)
            case ast.Dict(keys=keys, values=values):
                return self.inspect(filter(None, keys)) | self.union(values)
            case ast.Starred(value=value):
                return self.flow(value)
        return self.inspect(ast.iter_child_nodes(node))

    def call(self, node: ast.Call) -> Flow:
        name = last_name(node)
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        arguments = [*node.args, *(item.value for item in node.keywords)]
        if name == "__init__" and owner:
            self.base_call(node, dotted(owner) or None)
            return _NOTHING
        if owner and self.kwargs and dotted(owner) == self.kwargs:
            return self.kwargs_method(node)
        if name in _REPORTS:
            return _NOTHING
        if name in _BLIND_TESTS:
            self.union(arguments)
            return _NOTHING
        handed = [*node.args, *(item.value for item in node.keywords if item.arg)]
        self.edits |= any(dotted(argument) == self.kwargs for argument in handed)
        if name in _CARRIERS:
            return self.union([*arguments, node.func if owner is None else owner])
        if name in _MUTATORS and owner:
            self.store(owner, self.union(arguments))
            return _NOTHING
        return self.inspect([*arguments, node.func])

    def kwargs_method(self, node: ast.Call) -> Flow:
        method = last_name(node)
        keys = strings(node.args[0]) if node.args else []
        is_literal_key = bool(node.args) and isinstance(node.args[0], ast.Constant)
        if method in ("pop", "get") and is_literal_key:
            (self.init.popped if method == "pop" else self.init.peeked).update(keys)
            return self.union(node.args[1:]) | frozenset(keys)
        if method in ("setdefault", "update"):
            keys += [item.arg for item in node.keywords if item.arg]
            self.supply(keys, self.union([*node.args, *node.keywords]))
        self.edits |= method in ("pop", "popitem", "clear")
        return _NOTHING

    def base_call(self, node: ast.Call, base: str | None) -> None:
        call = BaseCall(base)
        for argument in node.args[1 if base else 0 :]:
            if isinstance(argument, ast.Starred):
                call.passes_args = True
            else:
                call.arguments.append(self.flow(argument))
        for item in node.keywords:
            if item.arg:
                call.keywords[item.arg] = self.flow(item.value)
                if isinstance(item.value, ast.Constant):
                    call.literals[item.arg] = ast.unparse(item.value)
            elif dotted(item.value) == self.kwargs:
                call.passes_kwargs = True
                call.keywords |= {n: self.flows[f"**{n}"] for n in sorted(self.init.supplied)}
            else:
                call.passes_unknown = True
                self.inspect([item.value])
        self.init.base_calls.append(call)
