"""Fails in the way that the file asks for."""

import os
import time

from daglint.lint.api import Rule
from probes import calls

RULE = Rule("warning")


def check(file):
    if calls(file, "fail"):
        raise KeyError(7)
    if calls(file, "die"):
        os._exit(9)
    if calls(file, "wait"):
        with open(f"{file.path}.pid", "w") as stream:
            stream.write(f"{os.getpid()}\n")
        time.sleep(600)
    if calls(file, "chatter"):
        print("noise")
    return ()
