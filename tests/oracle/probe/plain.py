"""Turns Airflow's objects and errors into data that JSON can carry."""

import re
import traceback


def plain(value):
    match value:
        case None | bool() | int() | float() | str():
            return value
        case dict():
            return {k if isinstance(k, str) else repr(k): plain(v) for k, v in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case set() | frozenset():
            return sorted(map(plain, value), key=repr)
    if hasattr(type(value), "openapi_types"):  # A Kubernetes model.
        return plain(value.to_dict())
    if fields := getattr(type(value), "template_fields", None):
        return {name: plain(getattr(value, name)) for name in fields}
    return re.sub(r" at 0x[0-9a-f]+", "", repr(value))


def describe_error(error):
    text = "".join(traceback.format_exception(error))
    return {"type": type(error).__name__, "message": str(error), "traceback": text}


def describe_import_error(text):
    """A DagBag keeps only text: a traceback, or "Type: message"."""
    last = text.rpartition("Traceback (most recent call last):\n")[2]
    name, message = re.search(r"^([\w.<>]+):? ?(.*)", last, re.MULTILINE | re.DOTALL).groups()
    return {"type": name.rpartition(".")[2], "message": message.strip(), "traceback": text}
