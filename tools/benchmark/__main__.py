"""`python -m tools.benchmark FOLDER...`: daglint's costs as ratios to its peers', from one run."""

import re
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from daglint.lint import Request, analyse
from tools.benchmark import commands, editor, peers, synthetic
from tools.benchmark.measure import Cost, best_costs

_SCALES = {
    "files": ({"files": 150}, {"files": 1500}),
    "tasks per DAG": ({"files": 10, "tables": 300}, {"files": 10, "tables": 3000}),
    "findings": ({"files": 500, "mistakes": 0.1}, {"files": 500, "mistakes": 1}),
}


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--generated", type=int, metavar="FILES", help="Add a wrapper-heavy project.")
@click.option("--examples", is_flag=True, help="Add Airflow's examples, with a DagBag import.")
@click.option("--scaling", is_flag=True, help="Compare projects that differ tenfold.")
@click.option("--only", default="", metavar="REGEX", help="Only the cases with such a name.")
@click.option("--rounds", default=3, show_default=True, help="The least cost of so many is kept.")
def main(
    folders: tuple[Path, ...],
    generated: int | None,
    examples: bool,
    scaling: bool,
    only: str,
    rounds: int,
) -> None:
    """Each folder is copied first, and its code is never run."""
    run = partial(_compare, only=only, rounds=rounds)
    for folder in folders:
        run(folder.name, partial(shutil.copytree, folder, symlinks=True))
    if generated:
        run("generated", partial(synthetic.write, files=generated))
    if examples:
        source = peers.airflow_examples()
        run("Airflow's examples", lambda root: shutil.copytree(source, root / "dags"), trusted=True)
    if scaling:
        _scaling(rounds)


def _compare(
    title: str, fill: Callable[[Path], object], only: str, rounds: int, trusted: bool = False
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        root = scratch / "project"
        fill(root)
        files = analyse(Request((str(root),), cache=False, summaries=True)).files
        lines = sum(Path(file.path).read_bytes().count(b"\n") for file in files)
        listing = scratch / "files.txt"
        listing.write_text("\n".join(file.path for file in files), encoding="utf-8")
        dag_files = [file.path for file in files if file.dags] or [file.path for file in files]
        dag_file = Path(dag_files[len(dag_files) // 2])
        others = [*peers.references(listing), *peers.linters()]
        others += [peers.dagbag(scratch)] if trusted else []
        ours = commands.cases(root, dag_file, scratch)
        ours = [case for case in ours if re.search(only, case.name)]
        costs = best_costs([*others, *ours], root, rounds)
        click.echo(f"\n## {title}: {len(files):,} files checked, {lines:,} lines\n")
        _print_table(costs, [case.name for case in others])
        if re.search(only, "server"):
            click.echo(f"\nServer: {editor.describe(editor.measure(root, edits=200))}")


def _print_table(costs: dict[str, Cost], others: list[str]) -> None:
    parse = costs[peers.PARSE]
    click.echo(
        "| Case | Wall s | CPU s | MB | CPU / parse | MB / parse | "
        + " | ".join(f"Wall / {name}" for name in others[1:])
        + " |"
    )
    click.echo("|---" * (len(others) + 5) + "|")
    for name, cost in costs.items():
        figures = [f"{cost.wall:.3f}", f"{cost.cpu:.3f}", f"{cost.memory:.0f}"]
        ratios = [cost.cpu / parse.cpu, cost.memory / parse.memory]
        ratios += [cost.wall / costs[other].wall for other in others[1:]]
        click.echo(f"| {name} | {' | '.join([*figures, *(f'{each:.2f}' for each in ratios)])} |")


def _scaling(rounds: int) -> None:
    click.echo(
        "\n## Cold check at ten times the size\n\n| Of | Wall | CPU | Memory |\n|---|---|---|---|"
    )
    for subject, sizes in _SCALES.items():
        small, large = (_cold_cost(size, rounds) for size in sizes)
        ratios = (f"{more / less:.1f}" for more, less in zip(large, small, strict=True))
        click.echo(f"| {subject} | {' | '.join(ratios)} |")


def _cold_cost(size: dict[str, float], rounds: int) -> Cost:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        synthetic.write(root, **size)  # type: ignore[arg-type]
        cold = commands.cases(root, root / "requirements.txt", root)[:1]
        return best_costs(cold, root, rounds)[commands.COLD]


main()
