"""The calls that wait for something outside the process, by the route that leads to them.

Each pattern ends at the first call that does I/O, so that what follows from its result, such as
`.json()` or `.cursor()`, does not count again. Building a client or an engine is lazy.
"""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["network", "database", "service", "process", "sleep", "data"]

# Patterns are matched against the route with its brackets removed: `boto3.client.get_object`.
_NAME = r"[a-z]\w*"
_VERBS = "get|post|put|patch|delete|head|options|request|send|stream"
_DRIVERS = (
    r"psycopg2?|pymysql|MySQLdb|sqlite3|pyodbc|pymssql|oracledb|cx_Oracle|redshift_connector"
    r"|(mysql|snowflake)\.connector|vertica_python|teradatasql|databricks\.sql|pyhive\.hive|pg8000"
    r"|jaydebeapi|ibm_db|pyexasol"
)
_SESSION = (
    r"(sqlalchemy\.orm(\.\w+)?\.(Session|sessionmaker|scoped_session)"
    r"|airflow\.[\w.]*\b(Session|create_session))"
)
_QUERY_STEPS = r"(\.(filter|filter_by|where|join|outerjoin|order_by|group_by|limit|distinct))*"
_BOTO = r"boto3(\.session)?(\.Session)?"
_GOOGLE_CLIENT = r"google\.cloud(\.[a-z_0-9]+)+\.\w*Client(\.from_service_account_\w+)?"
_GOOGLE_HANDLES = "bucket|blob|dataset|table|collection|document|instance|database|logger|key|where"
_LOCAL = r"close|get_paginator|get_waiter|can_paginate|generate_\w+|\w+_path|from_\w+|setup_logging"

_ROUTES: dict[Kind, tuple[str, ...]] = {
    "network": (
        rf"(requests|httpx|urllib3)(\.api|\.sessions)?(\.(Session|session|Client|PoolManager))?"
        rf"\.({_VERBS})",
        r"urllib\.request\.(urlopen|urlretrieve|build_opener\.open)|feedparser\.parse|wget\.download",
        r"(yfinance|nltk|gdown)\.download|huggingface_hub\.(hf_hub|snapshot)_download",
        r"http\.client\.HTTPS?Connection\.(request|connect)",
        r"socket\.(create_connection|gethostbyname|getaddrinfo|socket\.connect(_ex)?)",
        r"smtplib\.SMTP(_SSL)?|ftplib\.FTP(_TLS)?|imaplib\.IMAP4(_SSL)?|pysftp\.Connection",
        r"paramiko(\.client)?\.(SSHClient\.connect|Transport)|git\.Repo\.clone_from",
    ),
    "database": (
        rf"({_DRIVERS})\.connect|psycopg2\.pool\.\w+Pool|clickhouse_connect\.get_client",
        r"(trino|prestodb)\.dbapi\.connect\.cursor\.execute|clickhouse_driver\.Client\.execute",
        r"(sqlalchemy(\.engine)?\.create_engine|airflow\.settings\.engine)"
        r"\.(connect|begin|execute|raw_connection|table_names)",
        r"sqlalchemy\.(inspect\.get_\w+|[\w.]*[mM]eta[dD]ata\.(reflect|create_all))",
        rf"{_SESSION}\.(execute|scalars?|get|commit)",
        rf"{_SESSION}\.query{_QUERY_STEPS}\.(all|first|one|one_or_none|scalar|count|get|delete)",
        r"airflow\.[\w.]*\b(DagRun\.find|DagModel\.get_(dagmodel|current)|XCom\.get_(one|many)|Pool\.get_pools?)",
        r"(pandas|polars|pandas_gbq)\.read_(sql(_query|_table)?|gbq|database(_uri)?)",
        r"pandas\.[\w.]+\.to_(sql|gbq)",
        r"pymongo\.MongoClient(\.[A-Za-z_]+){0,2}\.(find(_one)?|aggregate|distinct|count_documents"
        r"|list_\w+|server_info|command|(insert|update|delete)_(one|many))",
        rf"redis\.((Strict)?Redis(\.from_url)?|from_url)\.(?!from_url|pipeline|pubsub|lock|close){_NAME}",
    ),
    "service": (
        rf"{_BOTO}\.client\.((?!{_LOCAL}){_NAME}|get_paginator\.paginate|get_waiter\.wait)",
        rf"{_BOTO}\.resource(\.[A-Z]\w*|\.objects|\.buckets|\.instances|\.meta\.client)*\.{_NAME}",
        rf"{_GOOGLE_CLIENT}(\.({_GOOGLE_HANDLES}))*\.(?!({_GOOGLE_HANDLES}|{_LOCAL})$){_NAME}",
        r"googleapiclient\.discovery\.build\.[\w.]+\.execute|gspread\.\w+\.open\w*",
        rf"azure(\.[a-z_0-9]+)+\.\w+Client(\.from_\w+|\.get_\w+_client)*"
        rf"\.(?!get_\w+_client|{_LOCAL}){_NAME}",
        r"kubernetes\.client(\.api)?\.\w+Api\.(list|read|create|delete|patch|replace)_\w+",
        rf"(minio\.Minio|slack(_sdk)?(\.web)?\.WebClient|elasticsearch\.Elasticsearch(\.indices)?"
        rf"|(s3fs\.S3|gcsfs\.GCS)FileSystem|mlflow(\.tracking)?\.MlflowClient|github\.Github)"
        rf"\.(?!options|{_LOCAL}){_NAME}",
        r"hvac\.Client(\.\w+)*\.(read|list|login|is_authenticated)\w*",
        r"awswrangler\.(s3|athena|catalog|redshift|secretsmanager)\.[a-z]\w*",
        r"kafka\.Kafka(Producer|Consumer|AdminClient)|pika\.BlockingConnection",
        r"airflow\.[\w.]*\bObjectStoragePath\.(iterdir|glob|exists|stat|open|read_text|read_bytes)",
    ),
    "process": (
        r"subprocess\.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput)",
        r"os\.(system|popen)|pyspark\.sql\.SparkSession\.builder[\w.]*\.getOrCreate",
    ),
    "sleep": (r"time\.sleep",),
    "data": (
        r"(pandas|geopandas|polars|modin\.pandas|pyarrow\.\w+)\.read_(?!schema|metadata)\w+",
        r"pandas\.ExcelFile|numpy\.(load|loadtxt|genfromtxt|fromfile)|openpyxl\.load_workbook",
        r"(joblib|torch)\.load|datasets\.load_dataset|transformers\.\w+\.from_pretrained",
        r"spacy\.load|sentence_transformers\.SentenceTransformer|transformers\.pipeline",
    ),
}


@lru_cache(maxsize=1)
def _pattern() -> re.Pattern[str]:
    kinds = (f"(?P<{kind}>{'|'.join(routes)})" for kind, routes in _ROUTES.items())
    return re.compile("|".join(kinds))


@lru_cache(maxsize=4096)
def kind_of(call_name: str) -> Kind | None:
    """What the call waits for, given its route, such as `requests.Session().get()`."""
    found = _pattern().fullmatch(call_name.replace("()", "").replace("[]", ""))
    return next((kind for kind in _ROUTES if found[kind]), None) if found else None
