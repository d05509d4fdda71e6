"""What daglint is measured against."""

import subprocess
import sys
from pathlib import Path

from ruff import find_ruff_bin
from uv import find_uv_bin

from tests.oracle import environments
from tools.benchmark.measure import Case

PARSE = "libcst parse"
RUFF = "ruff AIR"
CLICK = "import click"

# By distribution, which is also the command's name. The first is unrelated to this project.
_LINTERS = {
    "daglint": ("1.1.0", "check", "."),
    "pipeline-lint": ("0.1.0", "check", "."),
    "data-pipeline-doctor": ("0.1.0", "."),
}
_PARSE_ALL = """
import gc, sys, libcst
gc.disable()
for path in open(sys.argv[1], encoding="utf-8").read().splitlines():
    try:
        libcst.parse_module(open(path, "rb").read())
    except Exception:
        pass
"""
_LOAD_ALL = "from airflow.dag_processing.dagbag import DagBag; DagBag('dags')"


def references(listing: Path) -> list[Case]:
    """The yardsticks that need no installation. `listing` names the files that daglint checks."""
    ruff = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--preview", "--select", "AIR"]
    return [
        Case(PARSE, [sys.executable, "-P", "-c", _PARSE_ALL, str(listing)]),
        Case(RUFF, ruff),
        Case(CLICK, [sys.executable, "-P", "-c", "import click"]),
    ]


def linters() -> list[Case]:
    """The Python peers, each in an environment of its own."""
    cases = []
    for name, (version, *arguments) in _LINTERS.items():
        home = environments.ENVIRONMENTS / f"peer-{name}-{version}"
        if not (home / "bin" / name).exists():
            uv = [find_uv_bin(), "--quiet"]
            subprocess.run([*uv, "venv", "--clear", "-p", sys.executable, home], check=True)
            install = [
                "pip",
                "install",
                "--compile-bytecode",
                "-p",
                str(home),
                f"{name}=={version}",
            ]
            subprocess.run([*uv, *install], check=True)
        cases.append(Case(f"PyPI {name}", [str(home / "bin" / name), *arguments]))
    return cases


def airflow_examples() -> Path:
    return next(environments.build("3.3").glob("lib/*/site-packages/airflow/example_dags"))


def dagbag(home: Path) -> Case:
    """It executes the files, so it is only ever given Airflow's own examples."""
    folder = environments.build("3.3")
    command = [str(folder / "bin" / "python"), "-c", _LOAD_ALL]
    return Case("DagBag import", command, None, environments.process_env(folder, home))
