"""The data files: sorted JSON lines of `[key, record]`, each parsed only when asked for."""

import json
import os
from bisect import bisect_left
from typing import Any

DATA = os.path.join(os.path.dirname(__file__), "data")
PROVIDERS = "airflow.providers."


def shard_of(dotted: str) -> str:
    """Providers are filed by their top package (`google`, `apache`), and all else as `core`."""
    return dotted.split(".")[2] if dotted.startswith(PROVIDERS) else "core"


class Table:
    """A folder of shards."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._files = set(os.listdir(folder))
        self._shards: dict[str, list[bytes]] = {}

    def get(self, key: str, shard: str | None = None) -> Any:
        """The record under `key`, or None."""
        lines = self._shard(shard or shard_of(key))
        start = f"[{json.dumps(key)},".encode()
        line = lines[min(bisect_left(lines, start), len(lines) - 1)] if lines else b""
        return json.loads(line)[1] if line.startswith(start) else None

    def keys(self, shard: str) -> list[str]:
        return [line.split(b'"', 2)[1].decode() for line in self._shard(shard)]

    def _shard(self, shard: str) -> list[bytes]:
        if f"{shard}.jsonl" not in self._files:
            return []
        if shard not in self._shards:
            with open(os.path.join(self._folder, f"{shard}.jsonl"), "rb") as file:
                self._shards[shard] = file.readlines()
        return self._shards[shard]
