import pytest

from tests.rules.definition.snippets import source
from tests.rules.support import lint

RULE = "too-many-dags-in-file"


def loop(over):
    return source(f"for n in {over}:\n    with DAG(f'd{{n}}'): pass\n")


@pytest.mark.parametrize(
    ("over", "count"), [("range(50)", 0), ("range(51)", 1), ("range(10**6)", 1), ("os.environ", 0)]
)
def test_the_limit(over, count):
    assert len(lint(loop(over), RULE).findings) == count


def test_the_limit_is_a_setting():
    linted = lint(loop("range(3)"), RULE, settings=f"rules: {{{RULE}: {{max-dags: 2}}}}")
    assert "3 DAGs" in linted.only.message
    assert "daglint generate" in linted.only.help


def test_branches_that_exclude_each_other_are_not_added_up():
    snippet = """
        def build():
            for n in range(30):
                with DAG(f"d{n}"): pass
        if os.getenv("A"):
            build()
        else:
            build()
    """
    assert lint(source(snippet), RULE).findings == []
