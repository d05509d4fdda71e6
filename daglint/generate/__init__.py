"""DAG files from a Jinja template: render, format, compare with the folder, lint, write."""

from daglint.generate.plan import Plan, make_plan
from daglint.generate.review import lint_request, stems_behind
from daglint.generate.write import apply_plan

__all__ = ["Plan", "apply_plan", "lint_request", "make_plan", "stems_behind"]
