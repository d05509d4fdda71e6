"""Where things are: in a syntax tree while analysing, as lines and columns once reported."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import libcst as cst


class Span(NamedTuple):
    """Offsets into a document's text, in code points; `end` is exclusive."""

    start: int
    end: int


class Location(NamedTuple):
    """A range in a file. The path is absolute, with `/`; lines and columns start at 1."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class Document(Protocol):
    """A parsed Python file. Positions and parents are worked out on first use."""

    @property
    def path(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def tree(self) -> cst.Module: ...

    def span(self, node: cst.CSTNode) -> Span: ...

    def locate(self, span: Span) -> Location: ...

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None: ...


class Site:
    """A node in a document. Cheap to make: nothing is located until someone asks."""

    __slots__ = ("file", "node")

    def __init__(self, file: Document, node: cst.CSTNode) -> None:
        self.file = file
        self.node = node

    @property
    def span(self) -> Span:
        return self.file.span(self.node)

    @property
    def location(self) -> Location:
        return self.file.locate(self.span)

    @property
    def source(self) -> str:
        start, end = self.span
        return self.file.text[start:end]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Site) and other.node is self.node

    def __hash__(self) -> int:
        return id(self.node)
