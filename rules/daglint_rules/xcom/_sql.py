"""Whether the text of a query puts a bound on its result."""

import re

from daglint_rules.xcom._names import REFERENCES

_NOISE = re.compile(r"--[^\n]*|/\*(?:[^*]|\*(?!/))*+(?:\*/)?|'[^']*+'?")
_BRACKETS = re.compile(r"\( ?(?:select|with)\b|[()]|[^()]+")
_LIMIT = re.compile(r"\b(?:limit\b|top\b|fetch (?:first|next)\b|rownum ?<=?)[ (]*(\d{0,12})")
_AGGREGATE = re.compile(
    r"\b(?:count|countif|count_if|sum|avg|min|max|median|stddev|variance|approx_\w+) ?\("
)
_WINDOW = re.compile(r"\) ?over\b")
_ONE_DISTINCT = re.compile(r"select distinct [^,*]+ from\b")
_ONE_ROW = re.compile(r"\b(?:where|and) (?:\w+\.)?(?:id|uuid|pk) ?=(?! ?(?:any\b|[a-z_]\w*\.))")
_CATALOG = re.compile(r"\b(?:information_schema|pg_\w+|sqlite_master|sys\.\w+|__tables__|dual)\b")
_ONE_COLUMN = re.compile(r"select (?:\w+\.)?(\w+) from\b")
_TABLE = re.compile(r"\bfrom (?:\w+\.)*(\w+)")
_SETTINGS_TABLE = re.compile(r"(?:^|_)(?:config(?:uration)?|setting|watermark|checkpoint)s?$")
_NESTED_SOURCE = re.compile(r"^with\b|\bfrom ?\(\)")
_WRITES = re.compile(r"\b(?:into|(?<!for )update|delete)\b")


def is_unbounded(sql: str, max_rows: int) -> bool:
    """Whether the last statement selects rows, and nothing in it keeps their number down."""
    cleaned = " ".join(_NOISE.sub(" ", sql.lower()).split())
    whole = cleaned.rstrip("; ").rpartition(";")[2].strip()
    outer = _without_subqueries(whole)
    if not outer.startswith(("select", "with")) or " from" not in outer or _WRITES.search(outer):
        return False
    aggregated = _AGGREGATE.search(outer) and not _WINDOW.search(outer)
    if aggregated or _ONE_DISTINCT.match(outer) or _ONE_ROW.search(outer):
        return False
    if _selects_references(outer) or _has_few_rows(outer):
        return False
    # A bound on a subquery counts only where the rows come from it.
    scope = whole if _NESTED_SOURCE.search(outer) else outer
    if "group by" in scope or _CATALOG.search(scope):
        return False
    return all(limit and int(limit) > max_rows for limit in _LIMIT.findall(scope))


def _selects_references(sql: str) -> bool:
    column = _ONE_COLUMN.match(sql)
    return column is not None and (column[1] == "1" or REFERENCES.search(column[1]) is not None)


def _has_few_rows(sql: str) -> bool:
    """The only table holds settings, or is asked by its own key: `customer_id` of `customers`."""
    table = None if " join " in sql else _TABLE.search(sql)
    if table is None:
        return False
    own_key = rf"\b(?:where|and) (?:\w+\.)?{table[1].removesuffix('s')}_id ?=(?! ?any\b)"
    return bool(_SETTINGS_TABLE.search(table[1]) or re.search(own_key, sql))


def _without_subqueries(sql: str) -> str:
    kept: list[str] = []
    depth = 0  # of brackets, counted from the outermost open subquery
    for token in _BRACKETS.findall(sql):
        opens = token.startswith("(")
        if depth:
            depth += opens - (token == ")")
        elif opens and token != "(":
            depth = 1
            kept.append("()")
        else:
            kept.append(token)
    return "".join(kept)
