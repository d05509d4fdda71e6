"""Why Airflow would reject the operands of a dependency, following how each form uses them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from daglint.model.class_info import ClassInfo
from daglint.model.dags import Dag, Factory, Label, Task, XComArg
from daglint.model.effects import Wiring
from daglint.model.objects import Class, Function
from daglint.model.queries import is_none, members, native, options, walk
from daglint.model.values import Arguments, Const, Mapping, Sequence, Text, Unknown, Value
from daglint_rules.dependencies._operands import SHIFTS, is_list, is_node, items_of

_COLLECTIONS = {"set": "a set", "generator": "a generator", "view": "a view of a dict"}


class Fault(NamedTuple):
    message: str
    help: str
    culprit: Value | None = None
    may_be_placeholder: bool = False  # such as a `None` that stands for "no task yet"


def fault_in(wiring: Wiring, *, is_airflow1: bool) -> Fault | None:
    operands = wiring.operands
    if wiring.form in SHIFTS and (all(map(is_node, operands)) or all(map(is_list, operands))):
        return None
    if wiring.form in SHIFTS and not any(map(_concerns_airflow, operands)):
        return None
    faults = _BY_FORM.get(wiring.form, _of_operator)(wiring)
    return next((f for f in faults if f and not (is_airflow1 and _suits_airflow1(f.culprit))), None)


def _concerns_airflow(operand: Value) -> bool:
    """Other libraries give `>>` meanings of their own."""
    return any(is_node(each) or isinstance(each, Factory) for each in walk(operand, members))


def _suits_airflow1(culprit: Value | None) -> bool:
    is_iterable = isinstance(culprit, Sequence) and culprit.kind in _COLLECTIONS
    return is_iterable or (culprit is not None and isinstance(native(culprit), Dag))


def _of_operator(wiring: Wiring) -> Iterator[Fault | None]:
    # An object that is not understood may define the operator itself, and accept anything.
    if any(map(_is_opaque, wiring.operands)):
        yield from (_as_single(each) for each in wiring.operands if isinstance(each, Factory))
    else:
        yield from map(_as_several, wiring.operands)


def _is_opaque(value: Value) -> bool:
    return any(
        not is_node(option) and not isinstance(option, Sequence) and not _describe(option)
        for option in options(value)
    )


def _of_chain(wiring: Wiring) -> Iterator[Fault | None]:
    for before, after in pairwise(wiring.operands):
        if not is_list(before) or not is_list(after):
            if not any(map(_is_opaque, (before, after))):
                yield from map(_as_several, (before, after))
            yield from (_as_single(each) for each in (before, after) if isinstance(each, Factory))
            continue
        firsts, seconds = items_of(before), items_of(after)
        if firsts is None or seconds is None:
            continue
        if len(firsts) != len(seconds):
            yield Fault(
                f"`chain` pairs up neighbouring lists, but these hold {len(firsts)} and "
                f"{len(seconds)} items",
                "To join them all to all, use `cross_downstream` or `chain_linear`.",
            )
        yield from (_as_single(each, " in a list") for each in firsts)
        yield from map(_as_several, seconds)


def _of_chain_linear(wiring: Wiring) -> Iterator[Fault | None]:
    operands = wiring.operands
    if len(operands) == 1 and not wiring.open:
        yield Fault(
            "`chain_linear` is given one argument, so it has nothing to join",
            "To run the tasks of a list one after another, unpack it: `chain_linear(*tasks)`.",
            may_be_placeholder=not is_list(operands[0]),
        )
    if any(isinstance(each, Label) for each in operands):
        yield Fault("`chain_linear` does not accept labels", "Label the edge with `>>` instead.")
    for before, after in pairwise(operands):
        if is_node(before) or items_of(before):
            yield _as_several(after)
        if not isinstance(before, Sequence):
            yield None if isinstance(before, Mapping) else _as_single(before)
        elif is_node(after):
            yield from map(_as_several, items_of(before) or ())


def _of_cross_downstream(wiring: Wiring) -> Iterator[Fault | None]:
    if len(wiring.operands) > 2:
        yield Fault(
            f"`cross_downstream` takes two arguments, not {len(wiring.operands)}",
            "Call it once for each pair of lists, or use `chain_linear`.",
        )
    if len(wiring.operands) != 2:
        return
    before, after = wiring.operands
    if isinstance(native(before), Task | XComArg):
        yield Fault(
            "`cross_downstream` needs a list first, but is given one task",
            "Write `task >> tasks`, or put the task in a list.",
        )
    if firsts := items_of(before):
        yield from (_as_single(each, " in a list") for each in firsts)
        yield _as_several(after)


_BY_FORM = {
    "chain": _of_chain,
    "chain_linear": _of_chain_linear,
    "cross_downstream": _of_cross_downstream,
}


def _as_several(value: Value) -> Fault | None:
    """The fault of a value that should be one task, or a list of tasks."""
    if not isinstance(value, Sequence) or not is_list(value):
        return None if any(map(is_list, options(value))) else _as_single(value)
    faults = [_as_single(item, " in a list") for item in value.items]
    if value.open:  # the items are only samples
        is_uniform = all(fault and not fault.may_be_placeholder for fault in faults)
        return faults[0] if faults and is_uniform else None
    return next(filter(None, faults), None)


def _as_single(value: Value, where: str = "") -> Fault | None:
    described = [_describe(option) for option in options(value)]
    if None in described or described[0] is None:
        return None
    what, help = described[0]
    is_placeholder = any(isinstance(option, Const | Text) for option in options(value))
    return Fault(f"a dependency is set on {what}{where}", help, value, is_placeholder)


def _describe(value: Value) -> tuple[str, str] | None:
    """What a value that surely is no task is, and what to write instead."""
    match native(value):
        case Factory(kind="operator") | Factory(partial=Arguments()):
            return "`partial` without `expand`", "Call `.expand(...)` on it to make the task."
        case Factory(kind="task" | "task_group" as kind, function=Function(name=name)):
            return f"the uncalled `@{kind}` function `{name}`", (
                f"Call it once, as `{name}()`, and use the result in each dependency."
            )
        case Function(name=name):
            return f"the plain function `{name}`", (
                "Use the task that runs it or that it returns, or decorate it with `@task`."
            )
        case Class(name=name) | Unknown(op="name", member=name, info=ClassInfo(kind="operator")):
            return f"the class `{name.rpartition('.')[2]}`", "Create a task from it first."
        case Dag():
            return "a DAG", "Put the task in the DAG with `with dag:` or `dag=dag`."
        case Const() if is_none(value):
            return "`None`", (
                "Make the helper return its task, or leave the dependency out where there is none."
                "\n`chain` and `set_downstream` return `None` too."
            )
        case Const(value=bool() | int() | float()):
            return "a number", "Use a task here."
        case Text(text=text) if text != "":
            return "a string", "Use the task itself, or find it by id with `dag.get_task(...)`."
        case Mapping():
            return "a dict", "Use `list(tasks.values())`."
        case Sequence(kind="list" | "tuple"):
            return "a list", "Flatten the lists: `[*first, *second]`, or `extend` for `append`."
        case Sequence(kind=kind):
            return _COLLECTIONS[kind], "Airflow takes a list or a tuple: wrap it in `list(...)`."
    return None
