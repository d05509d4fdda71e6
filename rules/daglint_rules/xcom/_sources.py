"""The calls that bring data into a task: queries, downloads and files."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from daglint.lint.api import File
from daglint.model.dags import Task, XComArg
from daglint.model.effects import Call, Return, Trace
from daglint.model.objects import Function
from daglint.model.queries import options, sketch, text_of
from daglint.model.values import Const, Mapping, Sequence, Text, Unknown, Value
from daglint.source.walk import descendants
from daglint_rules.xcom._names import is_one_resource, names_little
from daglint_rules.xcom._pushes import own_method, pushes_result, result_bodies
from daglint_rules.xcom._sql import is_unbounded

Shape = Literal[
    "frame", "column", "rows", "body", "document",  # the data itself
    "stream", "response", "cursor",  # a handle to read it from
    "reply",  # the response from an address of which nothing is known
    "member",  # one field of a document, which is small unless it is treated as a table
    "record", "field", "cell",  # seen by a loop over the data, and by a loop over one record
    "small",
]  # fmt: skip


class Data(NamedTuple):
    """A value's relation to the call `source`, whose result `what` describes."""

    shape: Shape
    what: str = ""
    source: Value | None = None

    def to(self, shape: Shape) -> "Data":
        return self if self.shape == "small" else self._replace(shape=shape)


SMALL = Data("small")
QUERY = "a whole query result"
FILE, OBJECT, RESPONSE = UNSTRUCTURED = (
    "a whole file",
    "a downloaded object",
    "a whole HTTP response",
)
ROW_BYTES = 48

_FRAME_QUERIES = re.compile(
    r"get_(pandas_|polars_)?df|read_(sql(_query)?|gbq|database(_uri)?)|query_(df|dataframe)"
)
_FRAME_FETCHES = re.compile(r"to_dataframe|toPandas|fetch_pandas_all|fetch_?df|fetch_arrow_\w+")
_FRAME_READERS = re.compile(
    r"(pandas|geopandas|polars|dask\.dataframe|modin\.pandas|awswrangler\.s3|pyarrow\.\w+)"
    r"\.(read|scan)_(?!schema|metadata|parquet_(schema|metadata))\w+\(\)"
    r"|numpy\.(load|loadtxt|genfromtxt|fromfile)\(\)|yfinance\.download\(\)"
)
_WHOLE_SHEETS = re.compile(r"gspread\..+\.get_all_(records|values)\(\)")
_RUNS_QUERY = ("execute", "exec_driver_sql", "query", "query_and_wait", "sql", "scalars")
_FRAME_FORMS = ("df", "pl", "arrow", "to_arrow")
_READS_TABLE = ("list_rows", "table", "parquet")
_WRAPPERS = ("text", "SQL", "Request", "str")
_NARROWS = (
    *("limit", "head", "slice", "first", "distinct"),
    *("group_by", "groupBy", "groupby", "agg", "count"),
)
_DATABASE = re.compile(r"sqlalchemy\.|airflow\.|google\.cloud\.bigquery\.|pyspark\.|duckdb\.")
HTTP_REQUEST = re.compile(
    r"(requests|httpx|urllib3)(\.\w+)?(\.(Session|session|Client|AsyncClient|PoolManager)\(\))?"
    r"\.(get|post|put|patch|delete|head|request)\(\)|urllib\.request\.urlopen\(\)"
    r"|airflow\.[\w.]+\.HttpHook\(\)\.run\(\)"
)
_OPENERS = re.compile(
    r"(builtins|io|codecs|gzip|bz2|lzma|smart_open|fsspec|(fsspec|s3fs|gcsfs|paramiko)\..+"
    r"|airflow\..+\.SFTPHook\(\)\.get_conn\(\))\.open\(\)"
)
_PATH_READERS = ("read_text", "read_bytes", "open")
_DOWNLOADS = re.compile(r"read_key|download_as_(bytes|string|text|byte_array)")
_GETS_OBJECT = (
    ".get_object()",
    ".download_blob()",
    ".Object().get()",
    ".get_key().get()",
    ".WasbHook().download()",
)
_OBJECT_NAMES = ("Key", "key", "object_name", "blob_name", "blob")
_ROW_LIMITS = ("nrows", "n_rows", "max_rows", "max_results", "limit")
_PAGE_SIZE = re.compile(r"[?&]\$?(?:limit|per_page|page_?size|top|max_?results)=(\d{0,9})")


def number(value: Value | None) -> int | None:
    return value.value if isinstance(value, Const) and isinstance(value.value, int) else None


def chain(value: Value | None) -> Iterator[Unknown]:
    """The calls that lead to a value, the last one first."""
    while isinstance(value, Unknown):
        if value.op == "call":
            yield value
        value = value.base


def spelt(value: Value | None) -> str:
    """What is known of a string or path, also through a wrapper such as SQLAlchemy's `text`."""
    for option in options(value)[:1]:
        if isinstance(option, Unknown) and option.op == "operator" and option.member == "/":
            return f"…/{spelt(option.arguments.positional[-1])}"
        if isinstance(option, Unknown) and option.name.endswith(".ObjectStoragePath()"):
            return spelt(option.arguments.get("path", 0))
        if isinstance(option, Unknown) and len(given := option.arguments.positional) == 1:
            wraps = option.name in ("<xcom>", "<rendered>") or option.member in _WRAPPERS
            return spelt(given[0]) if wraps else "…"
        if isinstance(option, XComArg) and option.plain and option.key is None:
            ends = (end for body in result_bodies(option.tasks[0]) for end in body.of(Return))
            return next((sketch(end.value) for end in ends), "…")
        if isinstance(option, Text) and option.text is None and option.inputs:
            return spelt(option.inputs[0])
        return sketch(option)
    return "…"


class Sources:
    """Judges the calls of one file. `calls_with` knows what else a body did with an object."""

    def __init__(self, file: File[Any], max_bytes: int) -> None:
        self.file = file
        self.max_bytes = max_bytes
        self.max_rows = max_bytes // ROW_BYTES
        self._order: dict[Value, int] = {}
        self._unread: list[Trace] = []
        self._calls: dict[Value, list[Unknown]] = {}
        self._seen: set[Trace] = set()

    def watch(self, trace: Trace) -> None:
        if trace not in self._seen:
            self._seen.add(trace)
            self._unread.append(trace)

    def calls_with(self, value: Value | None) -> list[Unknown]:
        for trace in self._unread:
            for call in trace.of(Call):
                self._order[call.value] = len(self._order)
                for used in filter(None, (call.value.receiver, *call.value.arguments.values())):
                    self._calls.setdefault(used, []).append(call.value)
        self._unread.clear()
        return [] if value is None else self._calls.get(value, [])

    def is_few(self, count: Value | None) -> bool:
        """Whether a limit is given, and is not known to be a large one."""
        if isinstance(count, Const):
            return (rows := number(count)) is not None and 0 <= rows <= self.max_rows
        return count is not None

    def judge(self, call: Unknown) -> Data | None:
        data = self._query(call) or self._download(call) or self._file(call)
        limited = any(self.is_few(call.arguments.keywords.get(name)) for name in _ROW_LIMITS)
        return SMALL if data and limited else data

    def operator_query(self, task: Task) -> Data | None:
        """The rows that a stock SQL operator pushes."""
        custom = own_method(task, "execute") or task.get("handler") or task.get("output_processor")
        if not task.is_a("SQLExecuteQueryOperator") or custom or not pushes_result(task):
            return None
        sql = task.get("sql")
        last = sql.items[-1] if isinstance(sql, Sequence) and sql.items else sql
        return Data("rows", QUERY, task) if is_unbounded(spelt(last), self.max_rows) else None

    def _query(self, call: Unknown) -> Data | None:
        member, name = call.member, call.name
        shape: Shape
        if _FRAME_QUERIES.fullmatch(member) or member == "get_records":
            sql = call.arguments.get("sql", 0) or call.arguments.get("query")
            if sql is None or (member == "get_df" and not name.startswith("airflow.")):
                return None
            return self._result("rows" if member == "get_records" else "frame", call, sql)
        if (
            member == "run"
            and name.startswith("airflow.")
            and (sql := call.arguments.get("sql", 0))
        ):
            fetches = _fetches_all(call.arguments.get("handler"))
            return self._result("rows", call, sql) if fetches else None
        if member in ("fetchone", "get_first", "fetchmany"):
            return SMALL
        is_frame = member in _FRAME_FORMS and name.startswith(("duckdb.", "google.cloud.bigquery."))
        if is_frame or _FRAME_FETCHES.fullmatch(member):
            shape = "frame"
        elif (
            member == "fetchall"
            or (member in ("all", "collect") and _DATABASE.match(name))
            or (member == "execute" and name.startswith("clickhouse_driver.Client"))
        ):
            shape = "rows"
        elif member == "list_rows" and _DATABASE.match(name):
            shape = "cursor"
        elif member in ("cursor", "get_cursor"):
            executed = any(each.member == "execute" for each in self.calls_with(call))
            return self._fetch("cursor", call, call) if executed else None
        elif member in _RUNS_QUERY and (_DATABASE.match(name) or ".cursor()" in name):
            shape = "cursor"
        elif member == "find" and ("pymongo." in name or ".MongoHook()" in name):
            return SMALL if "find_one" in call.arguments.keywords else Data("cursor", QUERY, call)
        else:
            return None
        return self._fetch(shape, call, call.receiver)

    def _fetch(self, shape: Shape, call: Unknown, cursor: Value | None) -> Data | None:
        """Rows read from a cursor, by the query that was last run on it."""
        steps = list(chain(call))
        if any(step.member in _NARROWS for step in steps):
            return SMALL
        calls = self.calls_with(cursor)
        now = len(self._order) if cursor is call else self._order.get(call, 0)
        earlier = [each for each in calls if self._order[each] < now]
        for step in (*steps, *reversed(earlier)):
            if step.member in _READS_TABLE:
                return Data(shape, QUERY, call)
            given = step.arguments.values()
            if step.member in _RUNS_QUERY and given:
                if any(
                    each.member in _NARROWS or ".func." in each.name for each in chain(given[0])
                ):
                    return SMALL
                return self._result(shape, call, given[0])
        return None

    def _result(self, shape: Shape, call: Unknown, sql: Value) -> Data:
        for option in options(sql):
            text = self._checked_in(next(self._paths(option), None)) or spelt(option)
            is_table = re.fullmatch(r"[\w.…]+", text) is not None
            if is_table or is_unbounded(text, self.max_rows):
                return Data(shape, QUERY, call)
        return SMALL

    def _paths(self, value: Value) -> Iterator[Value]:
        """The file that a string was read from."""
        for step in chain(value):
            path = step.receiver if step.member == "read_text" else step.arguments.get("file", 0)
            if path is not None and (step.member == "read_text" or _OPENERS.fullmatch(step.name)):
                yield path

    def _checked_in(self, path: Value | None) -> str | None:
        written, workspace = spelt(path), self.file.workspace
        local = None if "…" in written else workspace.local_path(written, self.file.path)
        return None if local is None else workspace.read_text(local)

    def _download(self, call: Unknown) -> Data | None:
        name, member, arguments = call.name, call.member, call.arguments
        if HTTP_REQUEST.fullmatch(name):
            return self._response(call)
        shape: Shape
        if _DOWNLOADS.fullmatch(member) or name.endswith(".WasbHook().read_file()"):
            shape = "body"
        elif name.endswith(".GCSHook().download()"):
            if arguments.open or arguments.get("filename", 2) is not None:
                return SMALL
            shape = "body"
        elif name.endswith(_GETS_OBJECT) and not name.startswith("?"):
            shape = "response"
        else:
            return None
        for step in chain(call):
            named = filter(None, map(step.arguments.get, _OBJECT_NAMES))
            given = [spelt(each) for each in (*named, *step.arguments.positional[:2])]
            if any(map(names_little, given)):
                return SMALL
            if given:
                break
        return Data(shape, OBJECT, call)

    def _response(self, call: Unknown) -> Data:
        """Only a GET fetches data as a rule: other methods answer with a receipt or a token."""
        arguments, method = call.arguments, call.member
        url = arguments.get("url", int(method == "request")) or arguments.get("endpoint")
        if method == "request":
            method = text_of(arguments.get("method", 0)) or ""
        elif method == "run" and isinstance(hook := call.receiver, Unknown):
            method = text_of(hook.arguments.get("method", 0)) or "post"
        elif method == "urlopen" and arguments.get("data", 1) is None:
            method = "get"
        path, _, written = spelt(url).lower().partition("?")
        address, query = f"{path}?{written}", arguments.get("params")
        for key, value in query.entries.values() if isinstance(query, Mapping) else ():
            address += f"&{sketch(key).lower()}={number(value) or sketch(value)}"
        paged = any(not size or int(size) <= self.max_rows for size in _PAGE_SIZE.findall(address))
        if method.lower() != "get" or paged or is_one_resource(address):
            return SMALL
        return Data("response" if path.strip("…/") else "reply", RESPONSE, call)

    def _file(self, call: Unknown) -> Data | None:
        shape: Shape
        path = next(iter(call.arguments.values()), None)
        if _FRAME_READERS.fullmatch(call.name):
            shape = "frame"
        elif _OPENERS.fullmatch(call.name):
            shape = "stream"
        elif call.member in _PATH_READERS and _is_path(call.receiver, call.name):
            shape, path = "stream" if call.member == "open" else "body", call.receiver
        elif _WHOLE_SHEETS.fullmatch(call.name):
            return Data("rows", "a whole spreadsheet", call)
        else:
            return None
        written, content = spelt(path).lower(), self._checked_in(path)
        if content is not None:
            return Data(shape, FILE, call) if len(content) > self.max_bytes else SMALL
        if names_little(written):
            return SMALL
        if shape == "frame":
            return Data(shape, "a whole data set", call)
        is_binary = call.member == "read_bytes" or "b" in spelt(call.arguments.get("mode", 1))
        has_lines = any(each.member == "readlines" for each in self.calls_with(call))
        # Without a name, a text file is as likely to hold one date as a data set.
        return (
            None
            if written.endswith("…") and not (is_binary or has_lines)
            else Data(shape, FILE, call)
        )


def _is_path(value: Value | None, route: str) -> bool:
    while isinstance(value, Unknown) and value.op == "operator" and value.member == "/":
        value = value.arguments.positional[0]
    return route.startswith("pathlib.") or ".ObjectStoragePath()" in getattr(value, "name", "")


def _fetches_all(handler: Value | None) -> bool:
    if isinstance(handler, Function):
        return any(getattr(node, "value", "") == "fetchall" for node in descendants(handler.node))
    return isinstance(handler, Unknown) and handler.name.endswith(".fetch_all_handler")
