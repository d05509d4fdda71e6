import pytest

from tests.rules.support import check, lint

RULE = "hardcoded-path"
HEAD = """\
import os, requests, sys, pandas as pd
from pathlib import Path
from airflow import DAG
from airflow.models import Variable
from airflow.operators.bash import BashOperator
from airflow.providers.docker.operators.docker import DockerOperator
from airflow.providers.ssh.operators.ssh import SSHOperator
"""


@pytest.mark.parametrize(
    ("code", "root"),
    [
        ('OUT = "/tmp/orders.csv"', "/tmp"),
        ('FILES = ["/mnt/share/a.csv"]', "/mnt/share"),
        ('OUT = "~/exports/a"', "~/exports"),
        ('OUT = "C:\\\\Users\\\\a.csv"', "C:\\Users"),
        ('OUT = f"s3://sales/{day()}"', "s3://sales"),
        ('BUCKET = "sales"\nOUT = f"gs://{BUCKET}/a"', "gs://sales"),
        ('OUTPUT_DIR = "/exports"', "/exports"),
        ('OUT = Path("/exports") / "a"', "/exports"),
        ('OUT = os.path.join("/opt", "etl", "a")', "/opt/etl"),
        ('def f():\n    open("/exports/a").read()', "/exports"),
        ('def f():\n    return os.listdir("/srv/in")', "/srv/in"),
        ('def f():\n    pd.read_csv("/data/a.csv")', "/data"),
        ('def f():\n    Path("/srv/in/a").read_text()', "/srv/in"),
        ('def f():\n    for p in ["/srv/in/a"]:\n        load(p)', "/srv/in"),
        ('sys.path.append("/opt/etl/lib")', "/opt/etl"),
        ('sys.path.insert(0, "/opt/etl/lib")', "/opt/etl"),
        ('BashOperator(task_id="a", bash_command="cd /work && make")', "/work"),
        ('BashOperator(task_id="a", bash_command="echo hi > /tmp/{{ ds }}")', "/tmp"),
        ('DockerOperator(task_id="a", image="i", command="load s3://sales/a")', "s3://sales"),
    ],
)
def test_a_path_is_found(code, root):
    assert f"`{root}`" in lint(HEAD + code + "\n", RULE).only.message


@pytest.mark.parametrize(
    "code",
    [
        'ENDPOINT = "/data/orders"',
        'path = "/v1/orders"',
        'URL = "https://x.org/tmp/a"',
        'PART = "/data/a.csv"\nOUT = base() + PART',
        'OUT = f"{base()}/tmp/a"',
        'OUT = f"s3://{bucket()}/a"',
        'OUT = f"s3://sales-{stage()}/a"',
        'OUT = "{{ var.value.root }}/tmp/a"',
        'OUT = os.path.join(os.path.dirname(__file__), "a")',
        'OUT = Variable.get("root", "/mnt/share")',
        'USUAL = "/mnt/share"\nOUT = os.environ.get("ROOT", USUAL)',
        'OUT = os.getenv("ROOT") or "/mnt/share"',
        "OUT = \"{{ var.value.get('root', '/mnt/share') }}\"",
        'OUT = "${ROOT:-/mnt/share}"',
        'print("/tmp/a")',
        'URL = f"/admin/copy?name={name()}&to=/srv/copies"',
        'text = "The report is saved to /tmp/a"',
        'JAR = "gs://spark-lib/bigquery/a.jar"',
        'query = "amount >/number 0"',
        'BashOperator(task_id="a", bash_command="/usr/bin/env true > /dev/null")',
        'BashOperator(task_id="a", bash_command="ssh db ls /srv/in")',
        'BashOperator(task_id="a", bash_command="true", doc_md="/tmp/a")',
        'IN = "/srv/in"\nSSHOperator(task_id="a", command=f"ls {IN}")',
        'DockerOperator(task_id="a", image="i", environment={"OUT": "/tmp/a"})',
    ],
)
def test_look_alikes_are_quiet(code):
    check(RULE, HEAD + code + "\n")


def test_a_root_is_reported_once_per_file():
    linted = lint(HEAD + 'A = "/tmp/a"\nB = "cp /tmp/b /tmp/c"\n', RULE)
    assert [linted.marked(place) for place in linted.only.related] == ["/tmp/b", "/tmp/c"]


@pytest.mark.parametrize(
    "use",
    [
        "OUT = base() + places.IN",
        'OUT = Variable.get("in", places.IN)',
        'SSHOperator(task_id="a", command="ls " + places.IN)',
    ],
)
def test_a_use_in_another_file_withdraws_the_finding(use):
    check(RULE, {"dags/a.py": f"{HEAD}import places\n{use}\n", "dags/places.py": 'IN = "/srv/in"'})
