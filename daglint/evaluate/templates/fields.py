"""The strings that Airflow hands to Jinja for one task."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from daglint.model.dags import Task
from daglint.model.effects import Return
from daglint.model.objects import Instance
from daglint.model.queries import members, text_of, walk
from daglint.model.values import Arguments, Mapping, Text, Unknown, Value

_NEVER_TEMPLATED = ("task_id", "dag", "params", "default_args", "python_callable")


class Field(NamedTuple):
    name: str
    value: Value
    certain: bool


def arguments_of(task: Task) -> Iterator[tuple[str, Value]]:
    """Each argument that the task is given by name, those of `expand` included."""
    yield from (task.arguments.keywords | task.attributes).items()
    yield from _mapped(task)


def _mapped(task: Task) -> Iterator[tuple[str, Value]]:
    mapped = task.mapped or Arguments()
    given = list(mapped.keywords.items())
    for rows in mapped.positional:
        for row in members(rows):
            entries = row.entries.values() if isinstance(row, Mapping) else ()
            given += [(text_of(key) or "", value) for key, value in entries]
    for name, value in given:
        yield "op_kwargs" if task.decorator else name, value


def fields_of(task: Task) -> Iterator[Field]:
    for name, value in task.templated.items():
        yield Field(name, value, _is_certain(task, name))
    for name, value in _mapped(task):
        if task.template_fields is None or name in task.template_fields:
            yield Field(name, value, _is_certain(task, name))
    if task.decorator == "bash":
        for body in task.bodies:
            yield from (Field("bash_command", each.value, True) for each in body.of(Return))
    for name, value in task.arguments.keywords.items():
        if name in task.templated or name in _NEVER_TEMPLATED or name.startswith("doc"):
            continue
        # A notifier among the callbacks renders its own fields.
        if task.template_fields is None or name.startswith("on_"):
            yield Field(name, value, False)


def _is_certain(task: Task, name: str) -> bool:
    info = task.info
    if info is not None and (
        name in info.template_fields_certain or name in info.stored_parameters
    ):
        return True
    if task.instance is None or task.template_fields is None:
        return False
    return info is None or name not in info.template_fields | info.templated_parameters


def strings_in(field: Field) -> Iterator[tuple[Text, bool]]:
    """Each string of a field, and whether it is surely rendered."""
    if isinstance(field.value, Text):
        yield field.value, field.certain
        return
    for value in walk(field.value, members):
        if isinstance(value, Text):
            yield value, field.certain
        elif isinstance(value, Unknown | Instance) and _attributes(value):
            # Operators also reach into some objects, each in its own way.
            is_variable = isinstance(value, Unknown) and value.member == "V1EnvVar"
            for inner in walk(value, lambda each: _attributes(each) or members(each)):
                if isinstance(inner, Text):
                    yield inner, field.certain and is_variable and field.name == "env_vars"


def _attributes(value: Value) -> Iterable[Value]:
    if isinstance(value, Instance):
        return value.attributes.values() if value.native is None else ()
    if not isinstance(value, Unknown) or value.op != "call":
        return ()
    is_notifier = value.info is not None and value.info.kind == "notifier"
    is_object = is_notifier or (value.member[:1].isupper() and value.member != "LiteralValue")
    return value.arguments.values() if is_object else ()
