"""The data files: sorted JSON lines of `[key, record]`, each parsed only when asked for."""

import json
import os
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
        self._shards: dict[str, bytes] = {}

    def get(self, key: str, shard: str | None = None) -> Any:
        """The record under `key`, or None."""
        text = self._shard(shard or shard_of(key))
        start = text.find(f"[{json.dumps(key)},{{".encode())
        return None if start < 0 else json.loads(text[start : text.index(b"\n", start)])[1]

    def keys(self, shard: str) -> list[str]:
        return [line.split(b'"', 2)[1].decode() for line in self._shard(shard).splitlines()]

    def _shard(self, shard: str) -> bytes:
        if f"{shard}.jsonl" not in self._files:
            return b""
        if shard not in self._shards:
            with open(os.path.join(self._folder, f"{shard}.jsonl"), "rb") as file:
                self._shards[shard] = file.read()
        return self._shards[shard]
