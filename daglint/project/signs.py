"""What a glance at a Python file's bytes tells, without parsing it."""

from __future__ import annotations

import re

from daglint.project.files import Files, digest

AIRFLOW, DAG, ASSET, BUILDS_DAG, DAG_AT_TOP_LEVEL, TESTS = (1 << bit for bit in range(6))
ONLY_1, STYLE_OF_1, SINCE_2, BEFORE_3, SINCE_3 = (1 << bit for bit in range(6, 11))

# Each pattern starts with a literal, which `re` finds quickly. An indented import may be guarded.
_PATTERNS = {
    BUILDS_DAG: rb"DAG\(|@dag\b",
    DAG_AT_TOP_LEVEL: rb"\n(?:@dag\b|with [\w.]*DAG\(|\w+ *= *[\w.]*DAG\()",
    TESTS: rb"\n(?:import|from) (?:pytest|unittest)\b",
    ONLY_1: rb"\nfrom airflow\.(?:operators|hooks|sensors) import \(?\s*[A-Z]",
    STYLE_OF_1: rb"\nfrom airflow\."
    rb"(?:contrib\b|(?:operators|hooks|sensors)\.\w+_(?:operator|hook)\b)",
    SINCE_2: rb"\nfrom airflow\.(?:providers|decorators|datasets|sdk|utils\.task_group"
    rb"|operators\.(?:bash|python|empty|dummy|email|trigger_dagrun)|hooks\.base"
    rb"|sensors\.(?:base|external_task|python|filesystem))\b",
    BEFORE_3: rb"\nfrom airflow\.(?:utils\.dates import days_ago|operators\.(?:dummy|subdag)\b)",
    SINCE_3: rb"\n(?:from|import) airflow\.sdk\b",
}
_REMOVED_ARGUMENTS = (b"schedule_interval=", b"provide_context=")


def signs_of(files: Files, path: str) -> int:
    def glance(path: str) -> int:
        data = files.read_bytes(path)
        files.derive(path, "digest", lambda _: "" if data is None else digest(data))
        # What cannot be read may be a DAG, and checking it says why it was not.
        return AIRFLOW | DAG if data is None else _signs(data)

    return files.derive(path, "signs", glance)


def _signs(data: bytes) -> int:
    lower = data.lower()
    if lower.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16, to be reported as such
        lower = lower.replace(b"\0", b"")
    words = {AIRFLOW: b"airflow", DAG: b"dag", ASSET: b"asset"}
    found = sum(sign for sign, word in words.items() if word in lower)
    if found & AIRFLOW:
        lines = b"\n" + data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
        found |= sum(sign for sign, pattern in _PATTERNS.items() if re.search(pattern, lines))
        if any(_is_in_code(argument, lines) for argument in _REMOVED_ARGUMENTS):
            found |= BEFORE_3
    return found


def _is_in_code(word: bytes, lines: bytes) -> bool:
    return word in lines and any(word in line.partition(b"#")[0] for line in lines.split(b"\n"))
