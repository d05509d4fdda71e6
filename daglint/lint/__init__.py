"""The engine: runs rules over a project."""

from daglint.lint.request import InternalError, Request, Result

__all__ = ["InternalError", "Request", "Result"]
