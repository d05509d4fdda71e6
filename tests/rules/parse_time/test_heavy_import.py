import pytest

from tests.rules.support import check

RULE = "heavy-import"
TASK = (
    "\nfrom airflow.decorators import dag, task\n@task\ndef load():\n    return pd.read_csv('a')\n"
)


def test_only_tasks_use_it():
    linted = check(RULE, f"import pandas as pd  # expect: {RULE}{TASK}")
    assert [fix.safety for fix in linted.only.fixes] == ["unsafe"]


@pytest.mark.parametrize(
    "code",
    [
        "import json as pd",
        "import pandas as other",
        "import pandas as pd\npd.set_option('a', 1)",
        "import pandas as pd\ndef f(frame: pd.DataFrame):\n    pass",
        "import pandas as pd\ndef f():\n    return pd.read_csv('a')\nf()",
        "import pandas as pd\nfrom pandas import Timestamp\nSTART = Timestamp(0)",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import pandas as pd",
    ],
)
def test_near_misses(code):
    check(RULE, code + TASK)


def test_a_helper_that_one_dag_file_needs_while_loading():
    files = {
        "dags/lib.py": "import pandas as pd\ndef tables():\n    return pd.read_csv('a')\n",
        "dags/a.py": "from airflow import DAG\nimport lib\n",
        "dags/b.py": "from airflow import DAG\nimport lib\nlib.tables()\n",
    }
    check(RULE, files)
