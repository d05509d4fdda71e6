"""Running libcst's parser, and explaining its failures."""

from __future__ import annotations

import ast
import gc
import re
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager

import libcst as cst

from daglint.model.place import Span
from daglint.source.limits import find_excess
from daglint.source.text import ErrorKind, LimitError, SourceError, TextFile

_NEXT_TOP_LEVEL_STATEMENT = re.compile(r"^(?!(?:else|elif|except|finally)\b)[\w@]", re.MULTILINE)


def parse(
    file: TextFile, guard: Callable[[str], AbstractContextManager[object]]
) -> tuple[cst.Module, SourceError | None]:
    """The file's tree, or an empty one and the reason."""
    try:
        with guard(file.path):
            return _parse(file)
    except LimitError as error:
        return _failure(file, "limit", str(error), 0)


def _parse(file: TextFile) -> tuple[cst.Module, SourceError | None]:
    text = file.unix_text
    if excess := find_excess(text):
        return _failure(file, "limit", *excess)
    try:
        return _parse_module(text), None
    except cst.ParserSyntaxError as error:
        cause = error.message.splitlines()[0] if "tokenizer" in error.message else "invalid syntax"
        fallback = cause.removeprefix("tokenizer error: "), file.offset(error.raw_line)
    except (cst.CSTValidationError, cst.CSTLogicError, UnicodeError) as error:
        fallback = str(error), 0
    except RecursionError:
        return _failure(file, "limit", "the code is nested too deeply to parse", 0)
    return _failure(file, "syntax", *(_ask_python(file) or fallback))


def _parse_module(text: str) -> cst.Module:
    # A tree is many small objects and no cycles; collecting while it grows doubles the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return cst.parse_module(text)
    finally:
        if collecting:
            gc.enable()


def _ask_python(file: TextFile) -> tuple[str, int] | None:
    """Python's own diagnosis, which is better worded and better placed than libcst's."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(file.unix_text)
    except SyntaxError as error:
        line = error.lineno or 1
        if not _parses_through(file, line):
            return error.msg, file.offset(line, max(error.offset or 1, 1))
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def _parses_through(file: TextFile, line: int) -> bool:
    """Whether libcst accepts the statement on `line`: its syntax is then newer than this Python."""
    following = _NEXT_TOP_LEVEL_STATEMENT.search(file.unix_text, file.offset(line + 1))
    if following is None:
        return False
    try:
        _parse_module(file.unix_text[: following.start()])
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, UnicodeError):
        return False
    return True


def _failure(
    file: TextFile, kind: ErrorKind, message: str, offset: int
) -> tuple[cst.Module, SourceError]:
    return cst.Module(body=()), SourceError(kind, message, file.locate(Span(offset, offset)))
