"""Regenerate the catalog: `python -m tools.catalog CACHE`, from the root of the checkout."""

import gc
from pathlib import Path

import click

from daglint.catalog.store import DATA
from tools.catalog.build import build
from tools.catalog.download import download

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("cache", type=_FOLDER)
@click.option("--offline", is_flag=True, help="Read the wheels that CACHE holds already.")
@click.option("--output", type=_FOLDER, default=DATA, help="Where to write the data files.")
def main(cache: Path, offline: bool, output: Path) -> None:
    """Download Airflow and its providers into CACHE, and write the catalog from their source."""
    if not offline:
        download(cache)
    if not any(cache.glob("apache*/*.dist-info")):
        raise click.UsageError(f"{cache} holds no Airflow wheels; run without --offline.")
    gc.disable()  # All that is read stays in use, so collecting would only cost time.
    build(cache, output)


if __name__ == "__main__":
    main()
