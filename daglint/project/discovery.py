"""Which files Airflow would load, and as what."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from daglint.project import paths, signs
from daglint.project.exclusions import Exclusions
from daglint.project.files import Files
from daglint.project.folders import Folders
from daglint.project.ignores import AirflowIgnores
from daglint.project.options import Options
from daglint.project.roots import Projects
from daglint.project.versions import Versions

if TYPE_CHECKING:
    from daglint.model.run import Role
    from daglint.model.version import AirflowVersion


class Discovery:
    """All that is worked out from the layout of a project. It is rebuilt when that changes."""

    def __init__(self, files: Files, projects: Projects, version: AirflowVersion | None) -> None:
        self.projects = projects
        self.exclusions = Exclusions(files, projects)
        self.folders = Folders(files, projects)
        self.options = Options(files, projects)
        self.versions = Versions(files, projects, self.folders, self.exclusions, version)
        self._files = files
        self._ignores: dict[str, AirflowIgnores | None] = {}

    @cached_property
    def python_files(self) -> list[str]:
        roots = self.projects.roots
        return sorted(path for root in roots for path in self.exclusions.python_files(root))

    @cached_property
    def module_names(self) -> set[str]:
        below = (paths.relative(p, self.projects.root_of(p))[:-3] for p in self.python_files)
        return {name for path in below for name in path.split("/")}

    @cached_property
    def entries(self) -> dict[str, Role]:
        found: dict[str, Role] = {}
        for root in self.projects.roots:
            found |= self._pick(path for path in self.python_files if paths.is_within(path, root))
        return found

    def extras(self, named: Iterable[str], force_exclude: bool) -> dict[str, Role]:
        """What naming these paths adds to the entries."""
        found: dict[str, Role] = {}
        for path in named:
            if path in self.projects.roots or (force_exclude and self.exclusions.is_excluded(path)):
                continue
            if self._files.kind(path) == "dir":
                if not any(paths.is_within(entry, path) for entry in self.entries):
                    found |= self._entries_below(path)
            elif not force_exclude or self._is_airflow_code(path):
                found[path] = self.role_of(path)
        return {path: found[path] for path in sorted(found) if path not in self.entries}

    def _entries_below(self, folder: str) -> dict[str, Role]:
        exclusions = Exclusions(self._files, self.projects, (folder,))
        return self._pick(sorted(exclusions.python_files(folder)), anywhere=True)

    def role_of(self, path: str) -> Role:
        folder = paths.parent(path)
        if self.is_ignored_by_airflow(path):
            return "helper"
        if self.folders.plugin_folder(folder):
            return "plugin"
        found = signs.signs_of(self._files, path)
        if found & signs.AIRFLOW and (
            found & signs.DAG
            or (found & signs.ASSET and self.versions.of(folder).major in (None, 3))
        ):
            return "dag"
        if not self.folders.declared_dag_folder(folder):
            return "helper"
        safe_mode = self.options.get("core", "dag_discovery_safe_mode", folder)
        if (safe_mode or "").lower() in ("false", "f", "0"):
            return "dag"
        return "skipped" if found & signs.DAG else "helper"

    def _is_airflow_code(self, path: str) -> bool:
        """Whether a file that nothing may import still belongs with the DAGs."""
        folder = paths.parent(path)
        return (
            path.endswith(".py")
            and not self.is_ignored_by_airflow(path)
            and bool(self.folders.dag_folder(folder) or self.folders.plugin_folder(folder))
        )

    def is_ignored_by_airflow(self, path: str) -> bool:
        ignores = self._ignores_in(paths.parent(path))
        return ignores is None or (any(ignores) and ignores.ignore(path, is_dir=False))

    def _pick(self, files: Iterable[str], anywhere: bool = False) -> dict[str, Role]:
        roles = {path: role for path in files if (role := self.role_of(path)) != "helper"}
        declared = {p for p in roles if self.folders.declared_dag_folder(paths.parent(p))}
        return {
            path: role
            for path, role in roles.items()
            if path in declared
            or role == "plugin"
            or self._is_entry_elsewhere(path, bool(declared), anywhere)
        }

    def _is_entry_elsewhere(self, path: str, others_declared: bool, anywhere: bool) -> bool:
        """Outside declared DAG folders. Where there are some, scripts mention DAGs too."""
        folder = paths.parent(path)
        if paths.basename(path) == "setup.py":
            return False
        if self.folders.is_configured(folder) and not anywhere:
            return False
        if not others_declared:
            return True
        if not signs.signs_of(self._files, path) & signs.BUILDS_DAG:
            return False
        names = paths.relative(folder, self.projects.root_of(folder)).replace("-", "_")
        is_named_for_dags = "dags" in names.replace("/", "_").split("_")
        return is_named_for_dags or not self.folders.has_declared_neighbour(folder)

    def _ignores_in(self, folder: str) -> AirflowIgnores | None:
        """None if the folder itself is ignored."""
        if folder not in self._ignores:
            ignores: AirflowIgnores | None = AirflowIgnores()
            # Airflow searches the plugins on their own, with no patterns from above.
            if folder not in (self.projects.root_of(folder), self.folders.plugin_folder(folder)):
                ignores = self._ignores_in(paths.parent(folder))
                is_top = folder == self.folders.declared_dag_folder(folder)
                if is_top and (ignores is None or ignores.ignore(folder, is_dir=True)):
                    ignores = AirflowIgnores()
                elif ignores is not None and ignores.ignore(folder, is_dir=True):
                    ignores = None
            if ignores is not None and ".airflowignore" in self._files.listing(folder):
                text = self._files.lenient_text(paths.join(folder, ".airflowignore"))
                top = self.folders.plugin_folder(folder) or self.folders.dag_folder(folder)
                ignores = ignores.extended(text, folder, top or folder, self._syntax(folder))
            self._ignores[folder] = ignores
        return self._ignores[folder]

    def _syntax(self, folder: str) -> str | None:
        chosen = self.options.get("core", "dag_ignore_file_syntax", folder)
        if chosen in ("glob", "regexp"):
            return chosen
        major = self.versions.of(folder).major
        return None if major is None else "glob" if major >= 3 else "regexp"
