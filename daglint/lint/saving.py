"""Replacing a user's file so that an interruption leaves it whole, old or new."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress


def replace_file(path: str, data: bytes) -> None:
    """Keeps the file's mode, and writes through a symbolic link. May raise OSError."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".daglint-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
        if os.path.exists(target):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)
