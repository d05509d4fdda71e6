"""Keeping deep code from overflowing the stack of libcst's native parser."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from itertools import accumulate
from typing import TypeVar

T = TypeVar("T")

MAX_BRACKET_DEPTH = 200  # as in Python's own tokenizer

# Each term of a chain takes over a kilobyte. Only the pages that get used are ever allocated.
_LARGE_STACK_BYTES = 250 * 2**20
_SHORT_TEXT = 10_000

_OTHER_BYTES = bytes(set(range(256)) - set(b"([{}])"))
_STEPS = bytes.maketrans(b"([{}])", b"\x01\x01\x01\xff\xff\xff")
_BRACKET_OR_OPAQUE = re.compile(
    r"""[][(){}]|\#[^\n]*|('''|\"\"\")(?:\\.|.)*?(?:\1|\Z)|(['"])(?:\\\r?.|[^\n])*?(?:\2|$)""",
    re.DOTALL | re.MULTILINE,
)


def find_excess_nesting(text: str) -> int | None:
    """The offset of the first bracket that is nested too deeply."""
    steps = text.encode("ascii", "ignore").translate(_STEPS, _OTHER_BYTES)
    if max(accumulate(memoryview(steps).cast("b")), default=0) <= MAX_BRACKET_DEPTH:
        return None
    depth = 0  # again, slowly, without the brackets in strings and comments
    for match in _BRACKET_OR_OPAQUE.finditer(text):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if depth > MAX_BRACKET_DEPTH:
            return match.start()
    return None


def with_enough_stack(parse: Callable[[str], T], text: str) -> T:
    if len(text) < _SHORT_TEXT:
        return parse(text)
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(parse(text))
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    usual = threading.stack_size(_LARGE_STACK_BYTES)
    try:
        thread.start()
    except RuntimeError:  # the process may not reserve that much
        return parse(text)
    finally:
        threading.stack_size(usual)
    thread.join()
    if errors:
        raise errors.pop()
    return results[0]
