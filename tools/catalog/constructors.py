"""Combine the constructors along a class's bases into one signature."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from daglint.catalog.classes import INHERITS_BASE_OPERATOR
from tools.catalog.facts import BaseCall, Init, Parameter
from tools.catalog.hierarchy import Lineage, body, find_class, lineage
from tools.catalog.library import Definition, Library
from tools.catalog.values import UNKNOWN, value_of


@dataclass
class Signature:
    parameters: set[str] = field(default_factory=set)
    is_open: bool = False
    positional: list[str] = field(default_factory=list)
    required: set[str] = field(default_factory=set)
    defaults: dict[str, Any] = field(default_factory=dict)
    reaches: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Per parameter, the attributes that its value may end up in."""
    inspected: set[str] = field(default_factory=set)
    """Parameters, and attributes written `self.name`, that are more than stored."""
    runs: list[Definition] = field(default_factory=list)
    """The classes whose `__init__` runs."""


@cache
def signature(library: Library, classes: Lineage, is_root: bool) -> Signature:
    """The constructor found first in `classes`.

    Unless `is_root`, a stand-in takes the place of `BaseOperator`, whose parameters depend on the
    Airflow release and not on the provider's.
    """
    if not classes:
        return Signature()
    owner, later = classes[0], classes[1:]
    if owner is None:
        return replace(
            signature(library, later, is_root), is_open=True, required=set(), defaults={}
        )
    if owner.name == "BaseOperator" and not is_root:
        return Signature({INHERITS_BASE_OPERATOR}, required={"task_id"})
    init = body(owner).init
    if init is None and body(owner).fields is None:
        return signature(library, later, is_root)
    if init is None:
        return _generated(library, classes)
    result = _declared(library, [(owner, parameter) for parameter in init.parameters])
    result.runs.append(owner)
    result.parameters |= init.popped | init.peeked
    result.is_open = init.swallows
    result.inspected |= init.inspected
    for attribute, flow in init.stores.items():
        for name in flow:
            result.reaches[name].add(attribute)
    required = []
    for call in init.base_calls:
        named = find_class(library, owner, call.base) if call.base else None
        if named in later and named:
            bases = later[later.index(named) :]
        else:
            bases = lineage(library, named) if named else (None,) if call.base else later
        required.append(_inherit(result, init, call, signature(library, bases, is_root)))
        for name, source in call.literals.items():
            if name not in {parameter.name for parameter in init.parameters}:
                result.defaults[name] = value_of(library, owner, source)
    result.required |= set.intersection(*required) if required else set()
    return result


def _declared(library: Library, parameters: list[tuple[Definition, Parameter]]) -> Signature:
    result = Signature()
    for owner, (name, positional, default) in parameters:
        result.parameters.add(name)
        result.positional += [name] if positional else []
        if default is None:
            result.required.add(name)
        elif (value := value_of(library, owner, default)) is not UNKNOWN:
            result.defaults[name] = value
    return result


def _generated(library: Library, classes: Lineage) -> Signature:
    """The constructor that attrs or dataclasses writes, the fields of the bases first."""
    fields = {
        parameter.name: (owner, parameter)
        for owner in reversed(classes)
        if owner
        for parameter in body(owner).fields or ()
    }
    return _declared(library, list(fields.values()))


def _inherit(result: Signature, init: Init, call: BaseCall, base: Signature) -> set[str]:
    """Add what a call to a base constructor brings, and return what it leaves required."""
    given = dict(zip(base.positional, call.arguments, strict=False)) | call.keywords
    result.runs += base.runs
    result.inspected |= {name for name in base.inspected if name.startswith("self.")}
    for name, attributes in base.reaches.items():
        result.reaches[name] |= attributes if name.startswith("self.") else set()
    for name, flow in given.items():
        for source in flow:
            result.reaches[source] |= base.reaches.get(name, set())
        if name in base.inspected or not base.reaches.get(name):
            result.inspected |= flow
    if call.passes_args:
        result.positional += [name for name in base.positional if name not in given]
    if not call.passes_kwargs:
        return set()
    consumed = {parameter.name for parameter in init.parameters} | init.popped
    result.is_open |= base.is_open
    result.parameters |= base.parameters | given.keys()
    for name in base.parameters - consumed:
        result.reaches[name] |= base.reaches.get(name, set())
        if name in base.inspected or name in given:
            result.inspected.add(name)
        if name in base.defaults and name not in given and not call.passes_unknown:
            result.defaults[name] = base.defaults[name]
    return set() if call.passes_unknown else base.required - given.keys() - consumed
