"""Turn a folder of unpacked wheels into the catalog's data files."""

import json
import shutil
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from daglint.catalog.names import Names
from daglint.catalog.store import Table, shard_of
from tools.catalog.class_table import class_table
from tools.catalog.core_facts import core_facts
from tools.catalog.library import Library
from tools.catalog.module_table import module_table
from tools.catalog.wheels import read_cache


def build(cache: Path, output: Path) -> None:
    wheels = read_cache(cache)
    library = Library(wheels)
    modules, classes = module_table(library), class_table(library)
    _write_shards(output / "modules", modules)
    _write_shards(output / "classes", classes)
    _write(output / "facts.jsonl", core_facts(library, Names(Table(str(output / "modules")))))
    versions = defaultdict(list)
    for wheel in wheels:
        versions[wheel.name].append(str(wheel.version))
    lines = [f"{name} {' '.join(read)}\n" for name, read in versions.items()]
    (output / "releases.txt").write_bytes("".join(lines).encode())


def _write_shards(folder: Path, records: Mapping[str, Any]) -> None:
    shards: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, record in records.items():
        shards[shard_of(key)][key] = record
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, shard in shards.items():
        _write(folder / f"{name}.jsonl", shard)


def _write(path: Path, records: Mapping[str, Any]) -> None:
    lines = [json.dumps([key, records[key]], separators=(",", ":")) for key in sorted(records)]
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
