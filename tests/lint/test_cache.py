import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from daglint.lint import Session
from tests.lint.projects import CALLER, HARM, HEAD, HELPER, places, request, run
from tests.rules.support import write_project

pytestmark = pytest.mark.usefixtures("probes")

PROJECT = {"dags/a.py": CALLER, "dags/b.py": CALLER, "dags/c.py": HARM, "dags/lib.py": HELPER}
PROJECT["daglint.yaml"] = ""


def same(first, second):
    return replace(first, analysed=0) == replace(second, analysed=0)


def test_only_what_depends_on_an_edit_is_redone():
    root = write_project(PROJECT)
    assert [run(root).analysed, run(root).analysed, run(root, "dags/lib.py").analysed] == [4, 0, 0]
    write_project({"dags/c.py": HEAD}, root)
    assert run(root).analysed == 1
    write_project({"dags/lib.py": "#\n" + HELPER}, root)
    result = run(root)
    assert (result.analysed, places(result)) == (3, [("dags/lib.py", 4, "probe-harm")])


def test_dependencies_are_known_on_an_unchanged_run_too():
    root = write_project(PROJECT)
    cold = run(root).dependencies()
    assert run(root).dependencies() == cold
    assert [any("lib.py" in q for q in cold[path]) for path in sorted(cold)] == [
        True,
        True,
        False,
        True,
    ]


def test_an_unchanged_run_loads_neither_the_parser_nor_the_rules():
    root = write_project({"dags/a.py": HEAD + "return\n"})
    script = (
        "import sys; from daglint.lint import *\n"
        "result = analyse(Request(select=('syntax-error',)))\n"
        "print(len(result.findings), {'libcst', 'daglint_rules'} & set(sys.modules) != set())"
    )
    outputs = [
        subprocess.check_output([sys.executable, "-P", "-c", script], cwd=root) for _ in "12"
    ]
    assert [output.split() for output in outputs] == [[b"1", b"True"], [b"1", b"False"]]


def test_a_change_to_a_rule_is_a_miss(probes, tmp_path, monkeypatch):
    from daglint.lint.registry import load_registry

    code = tmp_path / "rule.py"
    code.write_text("1")
    load_registry().code.append(str(code))
    root = write_project(PROJECT)
    run(root)
    code.write_text("22")
    assert run(root).analysed == 4


def test_it_ignores_itself_and_can_be_turned_off_or_moved(tmp_path, monkeypatch):
    root = write_project(PROJECT)
    run(root, cache=False)
    with monkeypatch.context() as patch:
        patch.setenv("DAGLINT_CACHE_DIR", str(tmp_path))
        assert [run(root).analysed, run(root).analysed] == [4, 0]
    assert not (root / ".daglint_cache").exists()
    run(root)
    assert (root / ".daglint_cache/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:-9], lambda d: d.replace(b"harm", b"hurt")]
)
def test_damage_is_a_miss(damage):
    root = write_project(PROJECT)
    before = run(root)
    for path in (root / ".daglint_cache").glob("*.bin"):
        path.write_bytes(damage(path.read_bytes()))
    assert run(root) == before


def test_a_cache_that_came_with_the_repository_is_a_miss():
    root = write_project(PROJECT)
    run(root)
    cache = root / ".daglint_cache"
    shutil.copytree(cache, root / "committed")
    shutil.rmtree(cache)
    (root / "committed").rename(cache)
    assert run(root).analysed == 4


@pytest.mark.parametrize("obstacle", ["file", "link", "read-only"])
def test_a_cache_that_cannot_be_written_is_a_miss(obstacle, tmp_path):
    root = write_project(PROJECT)
    cache = root / ".daglint_cache"
    if obstacle == "file":
        cache.touch()
    elif obstacle == "link":
        cache.symlink_to(tmp_path)
    else:
        cache.mkdir(0o555)
    assert same(run(root), run(root, cache=False))
    assert os.listdir(tmp_path) == []


def test_concurrent_runs_agree():
    root = write_project(PROJECT)
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: run(root, jobs=1), range(3)))
    assert all(same(result, run(root, cache=False)) for result in [*results, run(root)])


NAMES = ["a.py", "b.py", "lib.py", "other.py", "sub/lib.py", "sub/c.py", "lib/__init__.py"]
LINES = [
    "import airflow  # dag",
    "import airflow  # dag",
    "# dag",
    "import lib",
    "import other",
    "from sub import lib",
    "def setting():\n    return probe.harm()",
    "import lib\nlib.setting()",
    "probe.harm()",
    "probe.harm()  # daglint: ignore[probe-harm]",
    "probe.claim('x')",
    "probe.veto()",
    "probe.secret('s3cr3t-value')",
    "probe.echo('s3cr3t-value')",
    "import os\nfor name in sorted(os.listdir(os.path.dirname(__file__))):\n    probe.claim(name)",
    "import json, os\nprobe.claim(json.load(open(os.path.dirname(__file__) + '/d.json')))",
    "return",
]
OTHER_FILES = {
    "taken.txt": ["x", "y", "a.py"],
    "dags/d.json": ['"x"', '"y"'],
    "dags/.airflowignore": ["sub", "b.py"],
    "dags/sub/daglint.yaml": [
        "per-file-ignores: {c.py: [ALL]}",
        "rules: {probe-harm: {at-caller: true}}",
    ],
    ".gitignore": ["other.py", "a.py"],
    "requirements.txt": ["apache-airflow==2.10.0", "apache-airflow==3.0.0"],
}


def change_at_random(root, chance):
    """Make one edit, rename or deletion, and return the paths that it touched."""
    name = f"dags/{chance.choice(NAMES)}"
    present = sorted(p for p in root.rglob("*") if p.is_file() and "cache" not in p.parent.name)
    present.remove(root / "daglint.yaml")
    action = chance.choice(["write"] * 5 + ["other", "other", "rename", "delete"])
    if action == "other":
        name = chance.choice(sorted(OTHER_FILES))
        write_project({name: chance.choice(OTHER_FILES[name])}, root)
    elif action == "write" or not present:
        lines = ["import probe", *chance.choices(LINES, k=chance.randint(1, 5))]
        write_project({name: "\n".join(lines) + "\n"}, root)
    else:
        victim = chance.choice(present)
        if action == "rename" and victim.suffix == ".py":
            (root / name).parent.mkdir(exist_ok=True)
            victim.replace(root / name)
        else:
            victim.unlink()
        return [str(victim), str(root / name)]
    return [str(root / name)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("DAGLINT_SEEDS", "4"))))
def test_cached_and_long_lived_results_equal_fresh_ones(seed):
    chance = random.Random(seed)
    root = write_project(PROJECT)
    with Session(request(root, cache=False, jobs=1)) as session:
        for step in range(15):
            session.invalidate(change_at_random(root, chance))
            fresh = run(root, cache=False)
            assert not fresh.errors
            for result in (run(root), run(root), session.check()):
                assert replace(result, analysed=0) == replace(fresh, analysed=0), step
