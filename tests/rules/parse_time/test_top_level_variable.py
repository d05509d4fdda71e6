import pytest

from tests.rules.support import check

RULE = "top-level-variable"
HEAD = """\
from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
"""
EXPECT = f"  # expect: {RULE}"


@pytest.mark.parametrize(
    "code",
    [
        f"Variable.set('a', 1){EXPECT}",
        f"get = Variable.get\nget('a'){EXPECT}",
        f"def f(a=Variable.get('a')):{EXPECT}\n    pass",
        f"class Config:\n    a = Variable.get('a'){EXPECT}",
        f"class C:\n    def __init__(self):\n        self.a = Variable.get('a')\nC(){EXPECT}",
        f"def build():\n    DAG(Variable.get('a')){EXPECT}\nbuild()",
        "def f():\n    return Variable.get('a')",
        "if __name__ == '__main__':\n    Variable.get('a')",
        "DAG('d', on_failure_callback=lambda context: Variable.get('a'))",
        "DAG('d', user_defined_macros={'get': Variable.get})",
        "@task\ndef f():\n    Variable.get('a')\nwith DAG('d'):\n    f()",
        "from torch.autograd import Variable\nVariable.get('a')",
    ],
)
def test_routes(code):
    check(RULE, f"{HEAD}{code}\n")


def test_it_climbs_out_of_helpers_and_shows_the_use_that_needs_the_value():
    linted = check(
        RULE,
        {
            "dags/etl.py": f"""
                from airflow import DAG
                from lib import regions

                names = regions(){EXPECT}
                for name in names:
                    DAG(name)
            """,
            "dags/lib.py": """
                from airflow.models import Variable

                def regions():
                    return Variable.get("regions", deserialize_json=True)
            """,
        },
    )
    places = [linted.place(place) for place in linted.only.related]
    assert places == [("dags/lib.py", 4), ("dags/etl.py", 5)]
    assert "a loop runs over it" in linted.only.help


def test_it_stays_in_a_helper_where_the_fix_applies():
    linted = check(
        RULE,
        f"""{HEAD}from airflow.operators.bash import BashOperator
def environment():
    return {{"A": Variable.get("a")}}{EXPECT}
with DAG("d"):
    BashOperator(task_id="t", bash_command="env", env=environment())
""",
    )
    assert [fix.safety for fix in linted.only.fixes] == ["safe"]
