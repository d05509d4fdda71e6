"""Small pieces of projects for the engine's tests."""

from daglint.lint import Request, analyse

HEAD = "import airflow, probe  # a dag\n"
HARM = HEAD + "probe.harm()\n"
HELPER = "import probe\ndef setting():\n    return probe.harm()\n"
CALLER = HEAD + "import lib\nlib.setting()\n"
RULES = ("probes", "syntax-error", "analysis-limit", "unused-suppression")


def request(root, *paths, **options):
    named = tuple(str(root / path) for path in paths) or (str(root),)
    return Request(named, **{"select": RULES, "jobs": 0, "summaries": True} | options)


def run(root, *paths, **options):
    return analyse(request(root, *paths, **options))


def places(result):
    return [
        (f.location.path.removeprefix(result.root + "/"), f.location.line, f.rule)
        for f in result.findings
    ]
