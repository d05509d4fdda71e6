from textwrap import indent

import pytest

from daglint.lint.manual import examples
from daglint.lint.registry import load_registry
from tests.rules.support import check, lint

RULE = "top-level-io"
HEADER = """\
import ftplib, io, json, os, smtplib, sqlite3, subprocess, time, urllib.request
from pathlib import Path
import boto3, httpx, pandas as pd, psycopg2, pymongo, redis, requests, sqlalchemy, yaml
from azure.storage.blob import BlobServiceClient
from google.cloud import bigquery, secretmanager, storage
from googleapiclient.discovery import build
from airflow import DAG, settings
from airflow.decorators import task
from airflow.models import DagRun
URL = "https://example.com"
"""
WAITS = [
    "import nltk; nltk.download('punkt')",
    "import spacy; spacy.load('en_core_web_sm')",
    "requests.get(URL).json().get('tables')",
    "with requests.Session() as session:\n    session.post(URL)",
    "httpx.Client().get(URL)",
    "json.load(urllib.request.urlopen(URL))",
    "smtplib.SMTP('mail.example.com')",
    "cursor = psycopg2.connect('').cursor()\ncursor.execute('SELECT 1')\ncursor.fetchall()",
    "sqlalchemy.create_engine('').connect().execute('SELECT 1').fetchall()",
    "sqlalchemy.orm.sessionmaker()().query(DagRun).filter_by(id=1).first()",
    "settings.Session().query(DagRun).all()",
    "DagRun.find(dag_id='other')",
    "pd.read_sql('SELECT 1', sqlalchemy.create_engine(''))",
    "pymongo.MongoClient()['shop'].orders.find_one().get('a')",
    "redis.Redis.from_url('').get('tables').decode()",
    "boto3.client('s3').list_objects_v2(Bucket='b').get('Contents')",
    "boto3.Session().client('s3').get_paginator('list_objects').paginate()",
    "boto3.resource('s3').Bucket('b').objects.all()",
    "storage.Client().bucket('b').blob('a').download_as_text().strip()",
    "bigquery.Client().query('SELECT 1').result()",
    "secretmanager.SecretManagerServiceClient().access_secret_version(name='a')",
    "build('drive', 'v3').files().list().execute()",
    "BlobServiceClient.from_connection_string('').get_container_client('a').list_blobs()",
    "subprocess.run(['git', 'describe']).stdout.decode()",
    "os.system('pip install x')",
    "time.sleep(5)",
    "pd.read_csv('s3://lake/tables.csv').to_dict()",
    "pd.read_parquet(os.environ['TABLES'])",
]
DOES_NOT = [
    "requests.Session().headers.update({})",
    "requests.Session().headers.get('a')",
    "requests.utils.quote('a')",
    "httpx.Client(base_url=URL)",
    "smtplib.SMTP()",
    "sqlalchemy.orm.sessionmaker(sqlalchemy.create_engine(''))()",
    "settings.Session().query(DagRun).filter_by(id=1)",
    "sqlite3.connect(':memory:')",
    "pymongo.MongoClient().get_database('shop')",
    "redis.Redis.from_url('')",
    "boto3.client('s3').get_paginator('list_objects')",
    "boto3.resource('s3').Bucket('b').Object('a')",
    "storage.Client.from_service_account_json('a').bucket('b').blob('a')",
    "secretmanager.SecretManagerServiceClient().secret_version_path('a', 'b', 'c')",
    "bigquery.SchemaField('a', 'STRING').to_api_repr()",
    "BlobServiceClient.from_connection_string('').get_container_client('a')",
    "yaml.safe_load(open('/etc/pipelines.yaml'))",
    "pd.read_csv(io.StringIO('a,b'))",
    "pd.DataFrame([]).to_dict()",
    "os.listdir('/data')",
    "time.time()",
]


@pytest.mark.parametrize("code", WAITS)
def test_waits(code):
    assert len(lint(HEADER + code, RULE).findings) == 1


@pytest.mark.parametrize("code", DOES_NOT)
def test_does_not(code):
    check(RULE, HEADER + code)


@pytest.mark.parametrize(
    "opening", ["@task\ndef later():", "def unused():", "if __name__ == '__main__':"]
)
def test_code_that_loading_does_not_run(opening):
    check(RULE, f"{HEADER}{opening}\n{indent(chr(10).join(WAITS), '    ')}\n")


def test_a_table_in_the_repository_is_judged_by_its_size():
    code = """
pd.read_csv(Path(__file__).parent / "small.csv")
pd.read_csv(Path(__file__).parent / "large.csv")  # expect: top-level-io
"""
    files = {"dags/a.py": HEADER + code, "dags/small.csv": "a\n", "dags/large.csv": "a\n" * 30_000}
    check(RULE, files)


def test_real_airflow_runs_it_while_loading(airflow):
    bad, good = (each.files for each in examples(load_registry().rules[RULE].doc))
    without_programs = {"PATH": ""}
    assert airflow.load(bad, env=without_programs).file.error.type == "FileNotFoundError"
    assert airflow.load(good, env=without_programs).file.error is None


def test_it_sits_above_helpers_that_fetch_and_below_those_that_build():
    files = {
        "dags/a.py": """
            from airflow import DAG
            import lib
            TABLES = lib.fetch()  # expect: top-level-io
            lib.build()
        """,
        "dags/lib.py": """
            import requests, time
            from airflow import DAG
            time.sleep(1)  # expect: top-level-io
            def fetch():
                return requests.get("https://example.com").json()
            def build():
                with DAG("a"):
                    fetch()  # expect: top-level-io
        """,
    }
    linted = check(RULE, files)
    found = linted.findings[0]
    assert found.message == "`requests.get` uses the network while the file loads"
    assert ("dags/lib.py", 5) in map(linted.place, found.related)


def test_never_twice_with_a_connection():
    code = """
from airflow.providers.postgres.hooks.postgres import PostgresHook
def fetch():
    return requests.get(PostgresHook.get_connection("api").host)
fetch()  # expect: top-level-connection
PostgresHook().get_conn().cursor().execute("SELECT 1")  # expect: top-level-connection
pd.read_sql(
    "SELECT 1",
    PostgresHook().get_conn(),  # expect: top-level-connection
)
"""
    check((RULE, "top-level-connection"), HEADER + code)
