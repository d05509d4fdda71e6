"""The state shared by the parts of the program generator."""

import contextlib
import itertools
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Node:
    """A Python name for some tasks. Edges only run from older nodes to newer ones."""

    name: str
    kind: str = "task"  # "task", "group" or "list"
    result: str | None = None  # An expression for its XCom, if it has one.


@dataclass(frozen=True)
class Scope:
    nodes: list = field(default_factory=list)
    dag: str | None = None  # The DAG's name, where no `with` block supplies it.
    depth: int = 0
    mapped: bool = False
    repeated: bool = False  # These lines run more than once in one DAG.

    def inner(self, **changes):
        return replace(self, nodes=[], depth=self.depth + 1, **changes)

    @property
    def dag_argument(self):
        return f", dag={self.dag}" if self.dag else ""


class Writer:
    def __init__(self, random):
        self.random = random
        self.lines = []
        self.files = {}
        self.variables = {}
        self.features = set()
        self._indent = 0
        self._numbers = itertools.count(1)

    def name(self, stem):
        return f"{stem}_{next(self._numbers)}"

    def line(self, *lines):
        self.lines += ["    " * self._indent + line for line in lines]

    @contextlib.contextmanager
    def block(self, *opening):
        self.line(*opening)
        self._indent += 1
        yield
        self._indent -= 1

    def take_text(self):
        text, self.lines = "\n".join(self.lines) + "\n", []
        return text

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def feature(self, functions):
        chosen = self.random.choice(functions)
        self.features.add(chosen.__name__)
        return chosen
