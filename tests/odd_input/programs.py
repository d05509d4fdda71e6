"""Files that strain a linter, by name. Each is saved as `dags/odd.py` unless it is a dict."""
# ruff: noqa: E501

HEAD = "from airflow import DAG\nfrom airflow.operators.empty import EmptyOperator as E\n"
_DOUBLING = "\n".join(f"def f{n}(): f{n + 1}(); f{n + 1}()" for n in range(45))
_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))

PAST_A_LIMIT = {
    "endless loop": "while True: pass",
    "endless counter": "n = 0\nwhile n >= 0: n += 1",
    "endless tasks": "n = 0\nwith DAG('d'):\n    while True:\n        n += 1\n        E(task_id=f't{n}')",
    "runaway recursion": "def f(n): return f(n + 1)\nf(0)",
    "exponential calls": _DOUBLING + "\ndef f45(): pass\nf0()",
    "nested loops": "for a in range(9999):\n    for b in range(9999):\n        x = [a, b]",
    "all to all": "with DAG('d'):\n    ts = [E(task_id=f't{n}') for n in range(9000)]\n"
    "    us = [E(task_id=f'u{n}') for n in range(9000)]\n    for t in ts: t >> us",
    "nested brackets": "x = " + "[" * 5000 + "]" * 5000,
}

HARMLESS = {
    "huge numbers": "x = 9 ** 9 ** 9\ny = 1 << 10 ** 10\nz = int('9' * 10 ** 6)\nw = f'{x}'\n"
    "n = 2\nfor _ in range(100): n *= n",
    "huge strings": "x = 'x' * 10 ** 12\ns = 'x'\nfor _ in range(200): s += s\n"
    "t = 'x' * 9999\nfor _ in range(9): t = t.replace('x', t)",
    "huge lists": "x = [0] * 10 ** 12\ns = [1]\nfor _ in range(60): s = s + s\nt = sorted(s)",
    "huge ranges": "for i in range(10 ** 30): pass\nx = list(range(10 ** 12))\ny = sum(range(10 ** 15))",
    "huge widths": "a = f'{1:999999999999}'\nb = '%999999999999d' % 1\nc = '{:.999999999f}'.format(1.0)\n"
    "d = 'x'.zfill(10 ** 12)\ne = 'x'.center(10 ** 12)",
    "shared structure": "import copy, json\nx = [1]\nfor _ in range(200): x = [x, x]\n"
    "a, b, c, d = str(x), json.dumps(x), x == copy.deepcopy(x), {(x,): 1}\n"
    "with DAG('d', default_args={'x': x}): E(task_id='t', params={'x': x})",
    "self reference": "x = []\nx.append(x)\nd = {}\nd['d'] = d\ns = f'{x}{d}'\n"
    "with DAG('d', default_args=d, tags=x): E(task_id='t', params=d)",
    "slow pattern": "import re\nx = re.match('(a+)+$', 'a' * 60 + 'b')\ny = re.sub('.*.*.*.*.*x', '', 'a' * 150)",
    "endless task": "from airflow.decorators import task\n" + _DOUBLING + "\ndef f45(): pass\n"
    "@task\ndef t():\n    while True: f0()\nwith DAG('d'): t()",
    "many conditions": "import os\nx = 0\n"
    + "".join(f"if os.getenv('{n}'): x = (x, {n})\n" for n in range(3000)),
    "long elif": "import os\nif os.getenv('a'): x = 0\n"
    + "".join(f"elif os.getenv('{n}'): x = {n}\n" for n in range(800)),
    "long chain": "with DAG('d'):\n    " + " >> ".join(f"E(task_id='t{n}')" for n in range(9000)),
    "import cycle": {
        "dags/odd.py": HEAD + "import a",
        "dags/a.py": "from b import *\nimport odd",
        "dags/b.py": "from a import x",
    },
    "expanding YAML": {
        "dags/odd.py": HEAD
        + "import yaml, os\nx = yaml.safe_load(open(os.path.dirname(__file__) + '/b.yaml'))",
        "dags/b.yaml": _ALIASES,
    },
}

UNPARSABLE = {
    "binary": HEAD.encode() + bytes(range(256)) * 50,
    "Python 2": HEAD + "print 'hello'\n",
}


def files_of(program):
    if isinstance(program, dict):
        return program
    return {"dags/odd.py": program if isinstance(program, bytes) else HEAD + program + "\n"}
