"""Seeded programs in which some conditions and collections are unknown to the evaluator."""
# ruff: noqa: E501

import random

FLAGS = ("P", "Q", "R")
HEADER = """
from outside import P, Q, R, ROWS
a, b, c = 1, "x", None
xs, ys = [1], []
d = {"k": 1}
class Box:
    v = 0
box = Box()
"""
_SCALARS = ("a", "b", "c")
_ATOMS = (
    "a",
    "b",
    "c",
    "1",
    "2",
    "'x'",
    "'y'",
    "None",
    "box.v",
    "len(xs)",
    "len(d)",
    "d.get('k')",
    "d.get('j', 0)",
)


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def value(self):
        one, other = self.pick(*_ATOMS), self.pick(*_ATOMS)
        calls = [f"{name}({one})" for name in self.functions]
        return self.pick(
            one, one, one, *calls, f"({one} or {other})", f"({one} and {other})",
            f"({one} if {self.condition()} else {other})", f'f"{{{one}}}-{{{other}}}"',
        )  # fmt: skip

    def condition(self):
        one, other, flag = self.pick(*_ATOMS), self.pick(*_ATOMS), self.pick(*FLAGS)
        return self.pick(
            flag, f"not {flag}", one, f"not {one}", f"{one} == {other}", f"{self.pick(*_SCALARS)} is None",
            f"{one} in xs", f"{one} in d", "'j' in d", "ys", f"{flag} and {one}", f"{one} or {flag}",
        )  # fmt: skip

    def simple(self, jumps):
        value, sequence = self.value(), self.pick("xs", "ys")
        return self.pick(
            *[f"{self.pick(*_SCALARS)} = {value}"] * 4, f"box.v = {value}", *jumps,
            f"{sequence}.append({value})", f"{sequence}.extend([{value}])", f"{sequence}.clear()",
            f"{sequence} = [{value} for _ in {self.rows()} if {self.condition()}]", "ys = xs", "ys = xs + ys",
            f"d[{self.pick(*_ATOMS)}] = {value}", f"d.setdefault('j', {value})", "d.pop('k', None)",
            f"d.update(j={value})", f"d = {{**d, 'k': {value}}}",
        )  # fmt: skip

    def rows(self):
        return self.pick("ROWS", "range(2)", "(1, 'x')", "list(d)", "ys[:2]")

    def block(self, depth, jumps=()):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += (
                self.compound(depth, jumps)
                if depth and self.random.random() < 0.5
                else [self.simple(jumps)]
            )
        return lines

    def compound(self, depth, jumps):
        def inner(*more):
            return ["    " + line for line in self.block(depth - 1, (*jumps, *more))]

        kind = self.pick("if", "if", "else", "for", "try")
        if kind == "for":
            return [f"for {self.pick(*_SCALARS)} in {self.rows()}:", *inner("break", "continue")]
        if kind == "try":
            failing = f"if {self.condition()}: raise ValueError"
            return [
                "try:",
                *inner(failing, failing, "raise ValueError"),
                "except ValueError:",
                *inner(),
            ]
        return [
            f"if {self.condition()}:",
            *inner(),
            *(["else:", *inner()] if kind == "else" else []),
        ]

    def function(self):
        name = f"f{len(self.functions)}"
        body = self.block(2, (f"return {self.pick(*_ATOMS, 'p')}",) * 3)
        self.functions.append(name)
        return [
            f"def {name}(p):",
            "    global a, b, c, xs, ys, d",
            *("    " + line for line in body),
        ]


def program(seed):
    writer = _Writer(seed)
    lines = [line for _ in range(seed % 3) for line in writer.function()]
    lines += writer.block(3) + writer.block(2)
    return HEADER + "\n".join(lines) + "\nv = box.v\n"
