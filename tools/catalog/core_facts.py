"""Lists that Airflow keeps: context names, macros, filters, rules, masked words, decorators."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from daglint.catalog.names import Names
from daglint.catalog.releases import EVERY, each, since
from daglint.catalog.roles import ROLE_PATHS
from tools.catalog.facts import Class, Function, Value
from tools.catalog.hierarchy import find_class
from tools.catalog.library import Definition, Library, Release
from tools.catalog.spans import by_span, words_by_span
from tools.catalog.syntax import literal
from tools.catalog.values import UNKNOWN, class_attribute, defined_value

_WORD_FACTS = (
    "context_names", "filters", "known_context_keys", "macros", "masked_words",
    "provider_packages", "task_decorators", "trigger_rules", "weight_rules",
)  # fmt: skip


def core_facts(library: Library, names: Names) -> dict[str, Any]:
    masks: dict[str, dict[str, int]] = {fact: defaultdict(int) for fact in _WORD_FACTS}
    presets = {}
    for release in library.releases:
        for fact, words in _release_words(library, release):
            for word in words:
                masks[fact][word] |= release.minors
        if release.is_core:
            presets[release.minors] = _value(library, release, "cron_presets") or {}
    _prefer_built_in(masks["task_decorators"])
    facts: dict[str, Any] = {fact: words_by_span(words) for fact, words in masks.items()}
    return facts | {"cron_presets": by_span(presets), "roles": _roles(names)}


def _prefer_built_in(decorators: dict[str, int]) -> None:
    """Airflow 2 never asks the standard provider for a decorator that it has itself."""
    for built_in in [entry for entry in decorators if "=airflow.decorators." in entry]:
        for entry in decorators:
            if entry.startswith(built_in.partition("=")[0] + "=airflow.providers."):
                decorators[entry] &= ~decorators[built_in]


def _roles(names: Names) -> dict[str, str]:
    roles = {
        names.canonical(path, minor): role
        for role, paths in ROLE_PATHS.items()
        for path in paths
        for minor in each(EVERY)
    }
    return dict(sorted(roles.items()))


def _release_words(library: Library, release: Release) -> Iterator[tuple[str, Iterable[str]]]:
    yield "task_decorators", _task_decorators(library, release)
    if not release.is_core:
        yield (
            "provider_packages",
            {name.split(".")[2] for name in release.modules if name.count(".") > 1},
        )
        return
    known = _value(library, release, "KNOWN_CONTEXT_KEYS") or ()
    built = {name for module in release.modules.values() for name in module.context_names}
    yield "context_names", {*known, *built}
    yield "known_context_keys", known or built
    yield "macros", _macros(release)
    yield "filters", _filters(library, release)
    yield "masked_words", _value(library, release, "DEFAULT_SENSITIVE_FIELDS") or ()
    yield "trigger_rules", _members(library, release, "airflow.utils.trigger_rule.TriggerRule")
    yield "weight_rules", _members(library, release, "airflow.utils.weight_rule.WeightRule")


def _find(library: Library, release: Release, name: str) -> Definition | None:
    """A module-level variable, wherever this release keeps it."""
    for module in release.modules.values():
        if any(isinstance(meaning, Value) for _, meaning in module.names.get(name, ())):
            return library.resolve(f"{module.name}.{name}", release, release.minors)[0]
    return None


def _value(library: Library, release: Release, name: str) -> Any:
    found = _find(library, release, name)
    value = found and defined_value(library, found)
    if value is UNKNOWN:
        raise SystemExit(f"Cannot work out {name} in Airflow {release.label}")
    return value


def _macros(release: Release) -> list[str]:
    in_sdk = release.minors & since(3, 0)
    package = "airflow.sdk.execution_time.macros" if in_sdk else "airflow.macros"
    if package not in release.modules:
        return []
    submodules = [n.rpartition(".")[2] for n in release.modules if n.startswith(f"{package}.")]
    names = [*release.modules[package].names, *submodules]
    return [name for name in names if name[0] != "_"]


def _filters(library: Library, release: Release) -> list[str]:
    match _find(library, release, "FILTERS"):
        case Definition(meaning=Value(source=str(source))):
            table = ast.parse(source, mode="eval").body
            return [literal(key) for key in getattr(table, "keys", ())]
    return []


def _members(library: Library, release: Release, path: str) -> list[str]:
    match library.resolve(path, release, release.minors)[0]:
        case Definition(meaning=Class(attributes=attributes)) as found:
            values = [
                class_attribute(library, found, name) for name in attributes if name.isupper()
            ]
            return [value for value in values if isinstance(value, str)]
    return []


def _task_decorators(library: Library, release: Release) -> Iterator[str]:
    """`name=operator` for each `@task.name`: providers register them, and Airflow 2 has its own."""
    functions = {k: v for m in release.modules.values() for k, v in m.task_decorators.items()}
    if release.is_core and not release.minors & since(3, 0):
        for module in release.modules.values():
            for name in module.names if module.name.startswith("airflow.decorators.") else ():
                if name.endswith("_task"):
                    functions[name.removesuffix("_task").lstrip("_")] = f"{module.name}.{name}"
    for name, path in functions.items():
        match library.resolve(path, release, each(release.minors)[0])[0]:
            case Definition(meaning=Function(operator=str(operator))) as function:
                if found := find_class(library, function, operator):
                    yield f"{name}={found.dotted}"
