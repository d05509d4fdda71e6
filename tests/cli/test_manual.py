"""`python -m tests.cli.test_manual` refreshes the output shown in the README and the manual."""

import re
import shlex
import subprocess

import pytest

from daglint.cli import main
from tests.cli.support import CHECKOUT, COMMAND

PAGES = {
    name: (CHECKOUT / name).read_text(encoding="utf-8")
    for name in ("README.md", "docs/commands.md")
}
EXAMPLE = re.compile(r"(?<=```console\n)\$ daglint (.*)\n((?s:.*?))(?=```)")
EXAMPLES = dict(example for page in PAGES.values() for example in EXAMPLE.findall(page))


def output_of(arguments):
    command = [*COMMAND, *shlex.split(arguments), "--no-cache"]
    shop = CHECKOUT / "examples/shop"
    return subprocess.run(command, cwd=shop, capture_output=True, encoding="utf-8").stdout


@pytest.mark.parametrize("arguments", EXAMPLES)
def test_the_output_in_the_manual_is_real(project, arguments):
    assert output_of(arguments) == EXAMPLES[arguments]


@pytest.mark.parametrize("name", ["check", "graph", "rule"])
def test_the_manual_has_every_option(name):
    options = [spelling for each in main.get_command(None, name).params for spelling in each.opts]
    page = PAGES["docs/commands.md"]
    assert [each for each in options if each[0] == "-" and f"`{each}" not in page] == []


if __name__ == "__main__":
    for name, page in PAGES.items():
        fresh = EXAMPLE.sub(lambda found: f"$ daglint {found[1]}\n{output_of(found[1])}", page)
        (CHECKOUT / name).write_text(fresh, encoding="utf-8")
