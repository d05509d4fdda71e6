"""Finds the Chromium that the report is tested in. As a program, installs one where it can."""

import os
import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
MISSING = (
    "The tests of the HTML report need Chromium or Chrome. Install one, such as with "
    "`sudo apt-get install chromium`, or set CHROMIUM to its path."
)


def find_browser():
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else [*NAMES, MACOS]
    return next(filter(None, map(shutil.which, names)), None)


def install_browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root and shutil.which("apt-get") and not os.environ.get("CHROMIUM"):
        apt = ["apt-get", "-qq", "-y", "-o", "DPkg::Lock::Timeout=300"]
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run([*apt, "update"], env=quiet)
        subprocess.run([*apt, "install", "--no-install-recommends", "chromium"], env=quiet)


if __name__ == "__main__":
    if not find_browser():
        install_browser()
    sys.exit(None if find_browser() else MISSING)
