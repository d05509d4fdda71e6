import pytest

from daglint.project import open_workspace


class Checkout:
    """A scratch project, which is the working directory. Paths are relative to it."""

    DAG = "from airflow import DAG\nwith DAG('a'):\n    pass\n"

    def __init__(self, folder):
        self.folder = folder
        self.root = folder.as_posix()

    def path(self, name):
        return f"{self.root}/{name}"

    def write(self, files):
        """`files` maps names to content, or lists names that each get a DAG."""
        for name in files:
            content = files[name] if isinstance(files, dict) else self.DAG
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def open(self, files=(), *named, **options):
        self.write(files)
        return open_workspace(named, **options)

    def short(self, roles):
        return {path.removeprefix(self.root + "/"): role for path, role in roles.items()}

    def entries(self, files=(), *named, **options):
        return self.short(self.open(files, *named, **options).entries())


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "checkout"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return Checkout(folder)
