"""Paths as daglint keeps them: absolute strings with `/`, on every platform."""

import os
from collections.abc import Iterator

from daglint.project.errors import nearest


def absolute(path: str | os.PathLike[str], base: str = "") -> str:
    return os.path.abspath(os.path.join(base, path)).replace(os.sep, "/")


def real(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def display(path: str) -> str:
    """`path` relative to the working directory, where it can be."""
    try:
        return os.path.relpath(path).replace(os.sep, "/")
    except ValueError:  # on another drive
        return path


def join(folder: str, name: str) -> str:
    return folder + name if folder.endswith("/") else f"{folder}/{name}"


def parent(path: str) -> str:
    head = path.rpartition("/")[0]
    return head if "/" in head else head + "/"


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(join(folder, ""))


def relative(path: str, folder: str) -> str:
    """The part of `path` below `folder`, which must hold it."""
    return path[len(join(folder, "")) :]


def upwards(path: str, top: str | None = None) -> Iterator[str]:
    """`path` and the folders above it, ending with `top`."""
    yield path
    while path != top and (above := parent(path)) != path:
        yield (path := above)


def missing_path_hint(path: str) -> str:
    """The end of a message that suggests an existing path spelt nearly like `path`."""
    found = next(folder for folder in upwards(path) if os.path.isdir(folder) or folder[-1] == "/")
    for part in relative(path, found).split("/"):
        try:
            match = nearest(part, os.listdir(found))
        except OSError:
            match = None
        if match is None:
            return ""
        found = join(found, match)
    return "" if found == path else f"; did you mean `{display(found)}`?"
