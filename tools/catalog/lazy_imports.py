"""Names that Airflow provides without binding them: `__getattr__` and its tables of moved names."""

import ast
from collections.abc import Iterator
from typing import Any

from daglint.catalog.releases import EVERY
from tools.catalog.facts import Alias, Module, Value
from tools.catalog.syntax import absolute, assignment, dotted, imported, last_name, literal, strings


def add_lazy_names(module: Module, tree: ast.Module, package: str) -> list[Module]:
    """Add the lazy names to `module`, and return the modules that it makes up."""
    variables = _variables(tree)
    made_up: list[Module] = []
    for statement in tree.body:
        match statement:
            case ast.FunctionDef(name="__getattr__"):
                _read_getattr(module, statement, variables, package)
            case ast.Assign(targets=[ast.Name(id="__getattr__")], value=ast.Call() as call):
                _read_getattr_factory(module, call, variables, package)
            case ast.Expr(value=ast.Call(args=[table, *_]) as call):
                if last_name(call) == "add_deprecated_classes":
                    made_up += _read_deprecated(module, variables.get(dotted(table), table))
            case ast.If() if "AirflowImporter" in map(last_name, ast.walk(statement)):
                _read_airflow_one_importer(module, variables)
    return made_up


def _variables(tree: ast.Module) -> dict[str, ast.expr]:
    """Top-level values. What a version check adds to a table is counted as part of it."""
    variables: dict[str, ast.expr] = {}
    for outer in tree.body:
        for statement in outer.body if isinstance(outer, ast.If) else [outer]:
            match statement, assignment(statement):
                case _, ([ast.Name(id=name)], ast.expr() as value):
                    variables[name] = value
                case _, ([ast.Subscript(value=ast.Name(id=name), slice=key)], ast.expr() as value):
                    _extend(variables.get(name), ast.Dict([key], [value]))
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "update"), [more])), _:
                    _extend(variables.get(name), variables.get(dotted(more), more))
    return variables


def _extend(table: ast.expr | None, more: ast.expr) -> None:
    if isinstance(table, ast.Dict) and isinstance(more, ast.Dict):
        table.keys += more.keys
        table.values += more.values


def _offer(module: Module, name: str, targets: list[str]) -> None:
    choices = module.names.setdefault(name, [])
    choices += [(EVERY, Alias(target)) for target in targets] or [(EVERY, Value(None))]


def _entries(table: ast.expr | None, here: str = "") -> Iterator[tuple[str, ast.expr]]:
    if isinstance(table, ast.Dict):
        for key, value in zip(table.keys, table.values, strict=True):
            name = here if dotted(key) == "__name__" else literal(key)
            if isinstance(name, str):
                yield name, value


def _targets(name: str, entry: Any, package: str) -> list[str]:
    """Where a table entry may lead: it holds modules to try, and perhaps the name there."""
    words = [w for w in (entry if isinstance(entry, tuple) else [entry]) if isinstance(w, str)]
    modules = [absolute(word, package) for word in words if "." in word]
    if "" in words:
        return modules
    names = [*(word for word in words if "." not in word), name]
    # A capital marks the path of a class, where the others name its module.
    return [m if m != m.lower() else f"{m}.{n}" for m in modules for n in names]


def _read_getattr(
    module: Module, function: ast.FunctionDef, variables: dict[str, ast.expr], package: str
) -> None:
    asked = function.args.args[0].arg
    nodes = list(ast.walk(function))
    imports = {k: v for node in nodes for k, v in imported(node, package).items()}
    found: dict[str, list[str]] = {}
    homes: list[str] = []
    for node in nodes:
        match node:
            case ast.Name(id=variable):
                for name, entry in _entries(variables.get(variable)):
                    found[name] = _targets(name, literal(entry), package)
            case ast.Compare(left=ast.Name(id=left), comparators=[other]) if left == asked:
                listed = variables.get(dotted(other), other)
                for name in () if isinstance(listed, ast.Dict) else strings(listed):
                    found.setdefault(name, [imports[name]] if name in imports else [])
            case ast.Call(func=ast.Name(id="getattr"), args=[owner, *_]):
                first, dot, rest = dotted(owner).partition(".")
                homes += [imports[first] + dot + rest] if first in imports else []
            case ast.JoinedStr(values=[ast.Constant(value=str(prefix)), ast.FormattedValue()]):
                homes += [prefix[:-1]] if prefix.startswith("airflow.") else []
    for name, targets in found.items():
        _offer(module, name, targets or [f"{home}.{name}" for home in homes])
    tries = [inner for node in nodes if isinstance(node, ast.Try) for inner in ast.walk(node)]
    refuses = any(isinstance(node, ast.Raise) for node in nodes)
    module.dynamic |= not (found and refuses) or bool(homes and "getattr" in map(last_name, tries))


def _read_getattr_factory(
    module: Module, call: ast.Call, variables: dict[str, ast.expr], package: str
) -> None:
    """`create_module_getattr`, with which the compat provider serves both generations."""
    module.dynamic |= last_name(call) != "create_module_getattr"
    for role, table in [
        *((None, a) for a in call.args),
        *((k.arg, k.value) for k in call.keywords),
    ]:
        for name, entry in _entries(variables.get(dotted(table), table)):
            is_module = role == "module_map"
            targets = strings(entry) if is_module else _targets(name, literal(entry), package)
            _offer(module, name, targets)


def _read_deprecated(package: Module, table: ast.expr) -> Iterator[Module]:
    for name, entries in _entries(table, here=package.name):
        module = package if name == package.name else Module(f"{package.name}.{name}")
        for old, new in _entries(entries):
            if old == "*":
                module.stars += strings(new)
            else:
                _offer(module, old, strings(new)[:1])
        if module is not package:
            yield module


def _read_airflow_one_importer(module: Module, variables: dict[str, ast.expr]) -> None:
    """Airflow 1 also served `airflow.operators.BashOperator` and the like."""
    for table in variables.values():
        for submodule, names in _entries(table):
            for name in strings(names):
                _offer(module, name, [f"{module.name}.{submodule}.{name}"])
