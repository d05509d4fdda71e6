"""Finds the secrets in the files that declare Variables, connections and the environment."""

from __future__ import annotations

from functools import lru_cache

from daglint.model.place import Location
from daglint.project.declared import Declared
from daglint_rules.hardcoded._credentials import Credential
from daglint_rules.hardcoded._embedded import embedded_secrets
from daglint_rules.hardcoded._names import is_secret, secret_kind


@lru_cache(maxsize=8)
def declared_secrets(declared: Declared) -> list[Credential]:
    """Each is a whole value, since a format's escapes hide where in it the secret lies."""
    scalars: list[tuple[str, str | None, Location | None]] = []
    for source in declared.sources:
        for each in source.declarations:
            if each.parts:
                scalars += (
                    (".".join((each.name, *p.path)), p.value, p.location) for p in each.parts
                )
            else:
                scalars.append((each.name, each.written, each.value_location))
    return [
        Credential(f"the value of `{name}`", name, location)
        for name, value, location in scalars
        if value and location and _holds_secret(name.rpartition(".")[2], value)
    ]


def _holds_secret(name: str, value: str) -> bool:
    kind = secret_kind(name)
    return bool((kind and is_secret(kind, value)) or embedded_secrets(value))
