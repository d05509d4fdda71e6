"""Gathers a run's templates: strings in template fields, and the files that they name."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from daglint.evaluate.templates.environment import Environment
from daglint.evaluate.templates.fields import fields_of, strings_in
from daglint.evaluate.templates.model import FileName, Rendering, Template, Templates
from daglint.evaluate.templates.places import spelling
from daglint.model.dags import Dag
from daglint.model.run import Run
from daglint.model.values import Text
from daglint.source import TextFile
from daglint.source.jinja import AIRFLOW_SYNTAX, Syntax, outline_of

if TYPE_CHECKING:
    from daglint.project import Workspace


@lru_cache(maxsize=1)
def templates_of(run: Run, workspace: Workspace) -> Templates:
    """Every template of the run's tasks, once however many render it. Callers share the result."""
    collector = _Collector(workspace)
    environments: dict[Dag | None, Environment] = {}
    for task in run.tasks:
        if task.dag not in environments:
            environments[task.dag] = Environment(task, run.file.path, workspace)
        environment = environments[task.dag]
        for field in fields_of(task):
            for value, certain in strings_in(field):
                certain = certain and environment.syntax is not None
                collector.add(Rendering(task, field.name, value, environment, certain))
    return Templates(list(collector.templates.values()), collector.file_names)


class _Collector:
    def __init__(self, workspace: Workspace) -> None:
        self.templates: dict[Hashable, Template] = {}
        self.file_names: list[FileName] = []
        self._text_file = lru_cache(maxsize=None)(workspace.text_file)

    def add(self, rendering: Rendering) -> None:
        value, environment = rendering.value, rendering.environment
        text, syntax = spelling(value), environment.syntax or AIRFLOW_SYNTAX
        if text.endswith(rendering.task.template_ext or ()):
            path = environment.find(text)
            self.file_names.append(FileName(text, rendering, path))
            template = self._load(path, syntax)
        else:
            template = self._template(text, value, syntax)
        if template is not None:
            self._render(template, rendering, syntax)

    def _render(self, first: Template, rendering: Rendering, syntax: Syntax) -> None:
        pending, seen = [(first, rendering)], {first}
        while pending:
            template, rendering = pending.pop()
            template.renderings.append(rendering)
            for name, span, optional in template.outline.includes:
                path = None if name is None else rendering.environment.find(name)
                if name is not None and (path or not optional):
                    self.file_names.append(FileName(name, rendering, path, (template, span)))
                if (inner := self._load(path, syntax)) is not None and inner not in seen:
                    seen.add(inner)
                    outer = rendering.outer | template.outline.assigned
                    pending.append((inner, rendering._replace(outer=outer)))

    def _load(self, path: str | None, syntax: Syntax) -> Template | None:
        file = None if path is None else self._text_file(path)
        return None if file is None else self._template(file.text, file, syntax)

    def _template(self, text: str, source: Text | TextFile, syntax: Syntax) -> Template | None:
        if not syntax.occurs_in(text):
            return None
        origin = (
            tuple(piece.site for piece in source.pieces) if isinstance(source, Text) else source
        )
        key = (origin, text, syntax)
        if key not in self.templates:
            self.templates[key] = Template(text, source, outline_of(text, syntax))
        return self.templates[key]
