"""The fix that moves an import into the functions that use it."""

from __future__ import annotations

import libcst as cst

from daglint.fix import imports, layout
from daglint.fix.destinations import Destinations
from daglint.fix.moving import Mover, insert_at_start
from daglint.fix.names import Symbol, dotted, names_of
from daglint.fix.obstacles import ObstacleError
from daglint.fix.offers import Offer, Terms
from daglint.model.effects import Import
from daglint.model.finding import Edit, Fix
from daglint.model.run import Run
from daglint.project import Workspace
from daglint.source import SourceFile

_TITLE = "Move the import into the functions that use it"
_NOTE = "A library that is missing now fails the task, and what it sets up happens later."


class Deferrer:
    def __init__(self, run: Run, workspace: Workspace) -> None:
        self._mover = Mover(run, Destinations(run, workspace).files)

    def is_used(self, effect: Import) -> bool:
        return bool(_symbol(effect).reads)

    def is_needed_to_load(self, effect: Import) -> bool:
        file, symbol = layout.file_of(effect.site), _symbol(effect)
        functions = (self._mover.later_function(file, symbol, read) for read in symbol.reads)
        return effect.name == "*" or None in functions

    def offer(self, effect: Import) -> Offer | None:
        file, symbol, alias = layout.file_of(effect.site), _symbol(effect), effect.site.node
        statement = layout.statement_of(file, alias)
        if not isinstance(alias, cst.ImportAlias) or len(symbol.writes) != 1 or symbol.declared:
            return None
        removal = imports.remove_aliases(file, [alias])
        if file.parent(statement) is not file.tree or not removal or not file.exact:
            return None
        source = f"from {effect.module} " if effect.name else ""
        renamed = f" as {symbol.name}" if alias.asname else ""
        line = f"{source}import {dotted(alias.name)}{renamed}"
        users = (self._mover.later_function(file, symbol, read) for read in symbol.reads)
        try:
            self._mover.require_private(file, symbol)
            edits = [e for f in dict.fromkeys(users) if f for e in _import_in(file, f, line)]
        except ObstacleError:
            return None
        fix = Fix(_TITLE, "unsafe", tuple(layout.close_gaps(file, removal + edits)), _NOTE)
        return fix, Terms(effect.site.location, _TITLE, ((file.path, symbol.name),))


def _symbol(effect: Import) -> Symbol:
    return names_of(layout.file_of(effect.site)).top_level(effect.bound)


def _import_in(file: SourceFile, function: cst.FunctionDef, line: str) -> list[Edit]:
    """The import, and a blank line after it. Several imports share that one."""
    edit = insert_at_start(file, function, [line])
    above = file.line_number(edit.start) - 1
    if not file.line(above).strip() and "import " in file.line(above - 1):
        start = file.offset(above)
        return [Edit(file.path, start, start, edit.text)]
    first = file.text[edit.start]
    return [edit, Edit(file.path, edit.start, edit.start + 1, layout.newline(file) + first)]
