"""Builds DAG files in which each snippet is the body of a task."""

from textwrap import dedent, indent

HEADER = """\
import base64, csv, dataclasses, datetime, decimal, enum, hashlib, io, json, os, pickle, sqlite3
import typing, urllib.request, uuid
from pathlib import Path
import numpy as np
import pandas as pd
import requests
from airflow import DAG
from airflow.decorators import task, task_group
"""


def dag_of(bodies, prelude="", decorator="task"):
    """Task `t0` runs the first body, and so on. Each takes `ti` and `params`."""
    tasks = "".join(
        f"@{decorator}\ndef t{index}(ti=None, params=None):\n"
        f"{indent(dedent(body).strip(), '    ')}\nt{index}()\n"
        for index, body in enumerate(bodies)
    )
    return in_dag(tasks, prelude)


def in_dag(code, prelude="", arguments=""):
    opening = f'with DAG("example", schedule=None, {arguments}) as dag:\n'
    return f"{HEADER}{dedent(prelude)}\n{opening}{indent(dedent(code), '    ')}"
