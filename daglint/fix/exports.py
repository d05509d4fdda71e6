"""Where other files take a module's names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

import libcst as cst

from daglint.fix import obstacles
from daglint.fix.importers import module_stem
from daglint.fix.imports import aliases_of
from daglint.fix.names import Symbol, dotted, names_of
from daglint.fix.obstacles import ObstacleError
from daglint.model.place import Site
from daglint.source import SourceFile


def attributes_named(file: SourceFile, name: str) -> Iterator[cst.Attribute]:
    for node in names_of(file).spelt(name) if name in file.text else ():
        if isinstance(parent := file.parent(node), cst.Attribute) and parent.attr is node:
            yield parent


def takers(
    files: Iterable[SourceFile], owner: SourceFile, name: str
) -> Iterator[tuple[SourceFile, Symbol | cst.Attribute]]:
    """Each variable that imports the top-level `name` of `owner`, and each `module.name`.

    Modules are matched by their last name alone, which errs towards finding too much.
    """
    stem = module_stem(owner.path)
    for file in files:
        if file is owner or not (stem in file.text or owner.path.endswith("/__init__.py")):
            continue
        names = names_of(file)
        for statement in _imports_near(file, stem):
            module = dotted(statement.module) if isinstance(statement, cst.ImportFrom) else None
            from_owner = module is not None and module.rpartition(".")[2] in (stem, "")
            if from_owner and isinstance(statement.names, cst.ImportStar):
                yield file, names.top_level(name)
            for alias in aliases_of(statement):
                bound = dotted(alias.asname.name if alias.asname else alias.name)
                symbol = names.lookup(bound.partition(".")[0], alias)
                if from_owner and dotted(alias.name) == name:
                    yield file, symbol
                elif dotted(alias.name).rpartition(".")[2] == stem:
                    _require_plain_use(file, symbol, bound)
        for attribute in attributes_named(file, name):
            if _is_imported(file, attribute):
                yield file, attribute


@lru_cache(maxsize=128)
def _imports_near(file: SourceFile, stem: str) -> list[cst.Import | cst.ImportFrom]:
    """The statements that may import the module `stem`, or from it."""

    def is_near(statement: cst.Import | cst.ImportFrom) -> bool:
        paths: list[cst.CSTNode | None] = [alias.name for alias in aliases_of(statement)]
        paths += [statement.module] if isinstance(statement, cst.ImportFrom) else []
        return any(dotted(path).rpartition(".")[2] in (stem, "") for path in paths)

    return list(filter(is_near, names_of(file).imports))


def _require_plain_use(file: SourceFile, symbol: Symbol, spelling: str) -> None:
    for read in symbol.reads:
        node: cst.CSTNode = read
        while isinstance(parent := file.parent(node), cst.Attribute):
            node = parent
        if dotted(node) == spelling or dotted(node).startswith(f"{spelling}.__"):
            reason = "its module is used as a whole, so any of its names may be read"
            raise ObstacleError(Site(file, node), reason, obstacles.BY_HAND)


def _is_imported(file: SourceFile, attribute: cst.Attribute) -> bool:
    """Whether the attribute may be a module's: its root is no parameter or loop variable."""
    root = dotted(attribute).partition(".")[0]
    writes = names_of(file).lookup(root, attribute).writes if root else []
    return not any(isinstance(file.parent(node), cst.Param | cst.For) for node in writes)
