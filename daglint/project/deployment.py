"""Finding the files that say how a project is installed and run."""

from __future__ import annotations

from collections.abc import Iterator

from daglint.project import paths
from daglint.project.files import Files

_SUBFOLDERS = frozenset(
    {"airflow", "chart", "charts", "config", "deploy", "deployment", "docker", "helm", "k8s"}
    | {"requirements"}
)


def files_near(files: Files, folder: str, root: str) -> Iterator[list[str]]:
    """Groups of files, nearest first: for each folder up to the root, its own, then those kept
    in subfolders such as docker/."""
    for place in paths.upwards(folder, root):
        yield _files_in(files, place)
        yield [
            path
            for sub in _folders_in(files, place)
            if paths.basename(sub) in _SUBFOLDERS and not paths.is_within(folder, sub)
            for holder in (sub, *(f for f in _folders_in(files, sub) if "airflow" in f[len(sub) :]))
            for path in _files_in(files, holder)
        ]


def is_dockerfile(path: str) -> bool:
    name = paths.basename(path).lower()
    return name.startswith(("dockerfile", "containerfile")) or name.endswith(".dockerfile")


def is_env_file(path: str) -> bool:
    name = paths.basename(path)
    return name.startswith(".env") or name.endswith(".env")


def is_manifest(path: str) -> bool:
    """A Compose file, or Helm values."""
    name = paths.basename(path).lower()
    words = ("compose", "values", "helm", "airflow")
    return name.endswith((".yml", ".yaml")) and any(word in name for word in words)


def _files_in(files: Files, folder: str) -> list[str]:
    return [
        paths.join(folder, name)
        for name, kind in files.listing(folder).items()
        if kind == "file" and not name.endswith((".py", ".sql"))
    ]


def _folders_in(files: Files, folder: str) -> list[str]:
    found = (paths.join(folder, n) for n, kind in files.listing(folder).items() if kind == "dir")
    return [path for path in found if not files.is_link(path) or files.is_inside(path)]
