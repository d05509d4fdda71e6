"""Imports Airflow once, then answers each line of JSON on stdin from a fork of itself."""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path

HOME = Path(os.environ["AIRFLOW_HOME"])
TIME_LIMIT = 300


def main():
    requests, replies = open(os.dup(0)), open(os.dup(1), "w")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.addaudithook(refuse_network)
    cache_only_installed_bytecode()
    del sys.path[0]
    os.chdir(HOME)
    empty_database = (HOME / "airflow.db").read_bytes()

    from . import jobs

    for line in requests:
        job = json.loads(line)
        jobs.warm_up(job["action"])
        reset_database(empty_database)
        gc.freeze()
        reply = in_fork(jobs.answer, job)
        print(json.dumps(reply), file=replies, flush=True)
        preload(reply.get("imported", []))
    os._exit(0)  # Airflow takes seconds to shut down, and nothing here needs saving.


def refuse_network(event, args):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr") or (
        event in ("socket.connect", "socket.sendto") and args[0].family != socket.AF_UNIX
    ):
        raise PermissionError("tests may not use the network")


def cache_only_installed_bytecode():
    # A file that is fixed within a second, keeping its size, would load from stale bytecode.
    write = SourceFileLoader.set_data

    def set_data(loader, path, *args, **kwargs):
        if path.startswith(sys.prefix):
            write(loader, path, *args, **kwargs)

    SourceFileLoader.set_data = set_data


def reset_database(content):
    from airflow import settings

    settings.Session.remove()
    settings.engine.dispose()
    for file in HOME.glob("airflow.db*"):
        file.unlink()
    (HOME / "airflow.db").write_bytes(content)


def in_fork(function, job):
    answer, output = HOME / "answer.json", HOME / "output.txt"
    answer.unlink(missing_ok=True)
    if pid := os.fork():
        status = wait(pid)
        if status == 0 and answer.exists():
            return json.loads(answer.read_bytes())
        tail = output.read_text(errors="replace")[-5000:]
        return {"failure": f"exit status {status} (the time limit is {TIME_LIMIT} s):\n{tail}"}
    try:
        descriptor = os.open(output, os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)
        before = set(sys.modules)
        result = function(job)
        imported = [name for name in list(sys.modules) if name not in before and is_library(name)]
        answer.write_text(json.dumps({"result": result, "imported": imported}))
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def wait(pid):
    signal.signal(signal.SIGALRM, lambda *_: os.kill(pid, signal.SIGKILL))
    signal.alarm(TIME_LIMIT)
    _, status = os.waitpid(pid, 0)
    signal.alarm(0)
    return os.waitstatus_to_exitcode(status)


def is_library(name):
    path = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
    return path.startswith(sys.prefix) and "example_dags" not in path


def preload(names):
    """Import the libraries that a job needed, so that later forks have them already."""
    for name in names:
        with contextlib.suppress(Exception):  # The job that needs it will meet the error itself.
            importlib.import_module(name)


main()
