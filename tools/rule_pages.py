"""`python -m tools.rule_pages`: writes docs/rules.md and docs/rules/ from the rules' docstrings."""

import re
from itertools import groupby
from pathlib import Path

from daglint.lint.registry import KnownRule, all_rules

DOCS = Path(__file__).resolve().parents[1] / "docs"
_NOTICE = "<!-- Written by `python -m tools.rule_pages` from the rules' docstrings. -->\n"
_INTRODUCTION = """\
# Rules

An **error** cannot work as written, or puts a secret in the repository. A **warning** probably
misbehaves, or loads the scheduler. A rule that is **off** runs once it is selected, as with
`--extend-select NAME`. `daglint rule NAME` prints the same pages.
"""
_HEADING_OR_BLOCK = re.compile(r"^##(?= )|^```(\w*)(.*)\n((?s:.*?))^```$", re.MULTILINE)


def pages() -> dict[Path, str]:
    built_in = (rule for rule in all_rules().values() if rule.module.startswith("daglint_rules."))
    rules = sorted(built_in, key=lambda rule: (rule.family, rule.name))
    index, written = [_NOTICE, _INTRODUCTION], {}
    for family, grouped in groupby(rules, lambda rule: rule.family):
        members = list(grouped)
        rows = map(_row, members)
        index.append(f"## {family}\n\n| Rule | Level | Finds |\n|---|---|---|\n{''.join(rows)}")
        sections = [_NOTICE, f"# {family}\n", *map(_section, members)]
        written[DOCS / "rules" / f"{family}.md"] = "\n".join(sections)
    return written | {DOCS / "rules.md": "\n".join(index)}


def _row(rule: KnownRule) -> str:
    link = f"[{rule.name}](rules/{rule.family}.md#{rule.name.lower()})"
    return f"| {link} | {_level(rule)} | {rule.summary} |\n"


def _level(rule: KnownRule) -> str:
    return (rule.severity if rule.default else "off") + (", Airflow 3" if rule.airflow3 else "")


def _section(rule: KnownRule) -> str:
    body = _HEADING_OR_BLOCK.sub(_for_readers, rule.doc.strip())
    return f"## {rule.name}\n\nLevel: {_level(rule)}.\n\n{body}\n"


def _for_readers(match: re.Match[str]) -> str:
    """Headings go one level down. A block's marks, which Markdown hides, become its caption."""
    if match[0] == "##":
        return "###"
    marks = dict(word.split("=", 1) for word in match[2].split())
    caption = f"In `{marks['file']}`:\n\n" if "file" in marks else ""
    caption += f"On Airflow {marks['airflow']}:\n\n" if "airflow" in marks else ""
    return f"{caption}```{match[1]}\n{match[3]}```"


if __name__ == "__main__":
    (DOCS / "rules").mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
