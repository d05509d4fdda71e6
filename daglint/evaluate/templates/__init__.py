"""The templates that Airflow will render for a file's tasks, parsed but never rendered."""

from daglint.evaluate.templates.collect import templates_of
from daglint.evaluate.templates.model import FileName, Rendering, Template, Templates
from daglint.evaluate.templates.places import locate_in, spelling

__all__ = [
    "FileName",
    "Rendering",
    "Template",
    "Templates",
    "locate_in",
    "spelling",
    "templates_of",
]
