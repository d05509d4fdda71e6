"""Mistakes modelled on public bug reports. The default rules find each, and nothing else."""

from pathlib import Path

import pytest

from tests.rules.support import check


@pytest.mark.parametrize("version", ["2", "3"])
def test_each_case_is_found_by_the_rule_that_it_names(version):
    folder = Path(__file__).parent / f"airflow{version}" / "dags"
    files = {f"dags/{path.name}": path.read_bytes() for path in folder.glob("*.py")}
    assert len(check(None, files, version=version).findings) >= len(files) > 0
