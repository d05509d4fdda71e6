import pytest

from tests.cli.support import Project, published_copy

AMBIENT = (
    "CI_PROJECT_DIR",
    "DAGLINT_TRACEBACK",
    "FORCE_COLOR",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_WORKSPACE",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "NO_COLOR",
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project, which is also the working directory."""
    for name in AMBIENT:
        monkeypatch.delenv(name, raising=False)
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Project(root)


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    return published_copy(tmp_path_factory.mktemp("published"))
