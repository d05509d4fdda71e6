"""Seeded, scrambled files: fixing never crashes, breaks the syntax or loses a comment."""

import os
import random
import re

import pytest

from daglint.fix.snapshot import compiles
from tests.fix.combinations import combination
from tests.fix.support import Fixed

SCRAMBLES = [
    lambda text, n: text.replace("\n", "\r\n"),
    lambda text, n: text.replace("    ", "\t"),
    lambda text, n: text.rstrip(),
    lambda text, n: re.sub(r"(?m)\)$", lambda m: f")  # note{n}_{m.start()}", text),
    lambda text, n: re.sub(
        r"\n(?=cfg|conn|name|KEY)", lambda m: f"\n# note{n}_{m.start()}\n", text
    ),
    lambda text, n: text.replace("Variable.get(", f"Variable.get(  # note{n}\n"),
    lambda text, n: re.sub(r"(Variable\.get\('\w+'\))", r"(\1)", text),
    lambda text, n: re.sub(r"\n(?=name\d+ =)", "; ", text),
    lambda text, n: text.replace(" + ", " \\\n + "),
    lambda text, n: text.replace("import os\n", "import os, pandas as pd\n").replace(
        "return value", "return pd.x(value)"
    ),
    lambda text, n: text.replace("return value", "return name0, value"),
]


def scrambled(seed):
    chance = random.Random(seed)
    text = combination(seed, 2)
    for number, scramble in enumerate(chance.sample(SCRAMBLES, 3)):
        if compiles(changed := scramble(text, number)):
            text = changed
    return text


@pytest.mark.parametrize("batch", range(int(os.environ.get("DAGLINT_FUZZ_BATCHES", "2"))))
def test_fixing_scrambled_files(batch):
    sources = {f"dags/{seed}.py": scrambled(seed) for seed in range(batch * 40, batch * 40 + 40)}
    fixed = Fixed(sources, unsafe=True)
    assert not fixed.refused
    for name, text in fixed.files.items():
        assert compiles(text) == compiles(sources[name]), text
        assert set(re.findall(r"# note\w+", text)) == set(re.findall(r"# note\w+", sources[name]))
    assert Fixed(fixed.files, unsafe=True).files == fixed.files
