"""The project around the checked files: settings, discovery, versions and import resolution."""

from daglint.project.errors import UsageError
from daglint.project.imports import FoundModule
from daglint.project.inputs import Inputs
from daglint.project.settings import Settings
from daglint.project.workspace import Workspace, WorkspaceSpec, open_workspace

__all__ = [
    "FoundModule",
    "Inputs",
    "Settings",
    "UsageError",
    "Workspace",
    "WorkspaceSpec",
    "open_workspace",
]
