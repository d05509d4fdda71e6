"""Read the names that a module binds."""

import ast
import re
from collections.abc import Iterable

from daglint.catalog.releases import EVERY, since
from tools.catalog import lazy_imports
from tools.catalog.facts import Alias, Function, Meaning, Module, Value
from tools.catalog.scan_class import scan_class
from tools.catalog.syntax import assignment, dotted, imported, keyword, last_name, literal, strings

_VERSION_FLAG = re.compile(r"_?(?:IS_)?AIRFLOW_(?:V_)?(\d)(?:_(\d+))?(?:_\d+)?_(?:PLUS|OR_HIGHER)")
_FOR_TYPE_CHECKERS = ("TYPE_CHECKING", "STATICA_HACK")
_GLOBAL_STATEMENT = re.compile(rb"^ +global ([\w, ]+)", re.MULTILINE)


def scan_module(source: bytes, name: str, is_package: bool) -> list[Module]:
    """The module, followed by those that it makes up for retired import paths."""
    tree = ast.parse(source)
    scanner = _Scanner(Module(name), name if is_package else name.rpartition(".")[0])
    scanner.block(tree.body, EVERY)
    module = scanner.module
    for variable in b" ".join(_GLOBAL_STATEMENT.findall(source)).decode().replace(",", " ").split():
        module.names[variable] = [(EVERY, Value(None))]
    if name.endswith(".get_provider_info"):
        module.task_decorators = _registered_decorators(tree)
    if b"get_template_context(" in source:
        module.context_names = _context_names(tree)
    return [module, *lazy_imports.add_lazy_names(module, tree, scanner.package)]


class _Scanner:
    def __init__(self, module: Module, package: str) -> None:
        self.module = module
        self.package = package

    def block(self, body: list[ast.stmt], mask: int, fallback: bool = False) -> None:
        """Bind what `body` defines; with `fallback`, behind what each name means already."""
        for statement in body if mask else ():
            match statement:
                case ast.If(test=test):
                    self._bind_variables([test], mask)
                    may_hold, may_fail = _decide(test)
                    self.block(statement.body, mask & may_hold, fallback)
                    self.block(statement.orelse, mask & may_fail, fallback or may_hold == may_fail)
                case ast.Try():
                    self.block([*statement.body, *statement.orelse], mask, fallback)
                    for handler in statement.handlers:
                        self.block(handler.body, mask, fallback=True)
                case ast.With() | ast.For():
                    header = (
                        statement.items if isinstance(statement, ast.With) else [statement.target]
                    )
                    self._bind_variables(header, mask)
                    self.block(statement.body, mask, fallback)
                case ast.ImportFrom(names=[ast.alias(name="*")]):
                    self.module.stars.append(imported(statement, self.package)["*"][:-2])
                case _:
                    for name, meaning in self._bindings(statement).items():
                        choices = self.module.names.setdefault(name, [])
                        choices.insert(len(choices) if fallback else 0, (mask, meaning))

    def _bind_variables(self, nodes: Iterable[ast.AST], mask: int) -> None:
        for node in (inner for outer in nodes for inner in ast.walk(outer)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.module.names.setdefault(node.id, []).insert(0, (mask, Value(None)))

    def _bindings(self, statement: ast.stmt) -> dict[str, Meaning]:
        match statement:
            case ast.ClassDef():
                return {statement.name: scan_class(statement)}
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return {statement.name: _function(statement)}
        if names := imported(statement, self.package):
            return {name: Alias(target) for name, target in names.items()}
        targets, value = assignment(statement)
        bindings: dict[str, Meaning] = {}
        for target in targets:
            if isinstance(target, ast.Tuple):
                bindings |= {dotted(item): Value(None) for item in target.elts if dotted(item)}
            elif isinstance(target, ast.Name) and value:
                bindings[target.id] = self._meaning(target.id, value)
        return bindings

    def _meaning(self, name: str, value: ast.expr) -> Meaning:
        if name == "__all__":
            self.module.exports = literal(value)
        first, dot, rest = dotted(value).partition(".")
        match self.module.names.get(first):
            case [(_, Alias(target))]:
                return Alias(target + dot + rest)
            case [_, *_] if first != name:
                return Alias(f"{self.module.name}.{dotted(value)}")
        return Value(None if name in _FOR_TYPE_CHECKERS else ast.unparse(value))


def _decide(test: ast.expr) -> tuple[int, int]:
    """The Airflow minors in which `test` may hold, and those in which it may not."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        may_hold, may_fail = _decide(test.operand)
        return may_fail, may_hold
    if last_name(test) in _FOR_TYPE_CHECKERS or "__main__" in strings(test):
        return 0, EVERY
    if flag := _VERSION_FLAG.fullmatch(last_name(test)):
        mask = since(int(flag[1]), int(flag[2] or 0))
        return mask, EVERY & ~mask
    return EVERY, EVERY


def _function(node: ast.FunctionDef | ast.AsyncFunctionDef) -> Function:
    result = node.body[-1].value if isinstance(node.body[-1], ast.Return) else None
    operator = dotted(keyword(result, "decorated_operator_class")) or None
    if result and node.args.vararg and not node.args.args:
        return Function(node.args.vararg.arg, ast.unparse(result), operator)
    return Function(operator=operator)


def _registered_decorators(tree: ast.Module) -> dict[str, str]:
    info = next((literal(n.value) for n in ast.walk(tree) if isinstance(n, ast.Return)), None)
    return {item["name"]: item["class-name"] for item in (info or {}).get("task-decorators", ())}


def _context_names(tree: ast.Module) -> set[str]:
    """The keys that the functions which build a task's context give it."""
    names: set[str] = set()
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and "get_template_context" in function.name:
            for node in ast.walk(function):
                match node:
                    case ast.Dict(keys=keys) if {"ds", "ti"} & {literal(key) for key in keys}:
                        names.update(filter(None, map(literal, keys)))
                    case ast.Subscript(ctx=ast.Store(), slice=ast.Constant(value=str(key))):
                        names.update([key] if "context" in dotted(node.value) else ())
    return names
