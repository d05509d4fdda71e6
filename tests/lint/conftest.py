from pathlib import Path

import pytest

from daglint.lint.registry import load_registry


@pytest.fixture
def probes(monkeypatch):
    """Installs the rules under `plugin/` for one test, and gives the folder that holds them."""
    folder = Path(__file__).parent / "plugin"
    monkeypatch.syspath_prepend(folder)
    load_registry.cache_clear()
    yield folder
    load_registry.cache_clear()
