import pytest

from daglint.lint.masking import Masker
from daglint.model.place import Location
from tests.lint.projects import HEAD, run
from tests.rules.support import write_project

pytestmark = pytest.mark.usefixtures("probes")

SECRET = "tr0ub4dor" + "&3x"
LEAKY = {
    "dags/lib.py": f"import probe\nKEY = '{SECRET}'\nprobe.secret(KEY)\n",
    "dags/a.py": f"""{HEAD}from lib import KEY
from airflow.models import Variable
probe.echo('login ' + KEY)
Variable.get('key', KEY)
dag = airflow.DAG('d' + KEY, schedule=None)  # was {SECRET}
""",
}


def stored(root):
    return b"".join(path.read_bytes() for path in (root / ".daglint_cache").iterdir())


@pytest.mark.parametrize("select", [("probes",), ()])
def test_a_secret_is_in_no_result_and_no_cache_file(select):
    root = write_project(LEAKY)
    for _ in range(2):
        result = run(root, select=select)
        shown = [result.lines(f"{result.root}/{name}") for name in LEAKY]
        assert SECRET not in repr((result, shown))
        assert SECRET.encode() not in stored(root)
        assert shown[0][1] == f"KEY = '{'*' * len(SECRET)}'"
        assert [use.default for use in result.files[0].uses] == [None]


def test_an_edit_that_writes_a_secret_is_given_whole_or_not_at_all():
    root = write_project(LEAKY)
    assert run(root).findings[0].fixes[0].edits == ()
    [fix] = run(root, secret_edits=True).findings[0].fixes
    assert (fix.title, fix.edits[0].text) == ("Use login ***", f"login {SECRET}")
    assert SECRET.encode() not in stored(root)


def test_text_already_cached_is_purged_once_it_is_known_to_be_secret():
    root = write_project({"dags/a.py": f"{HEAD}probe.echo('{SECRET}')\n"})
    assert SECRET in run(root).findings[0].message
    write_project({"dags/b.py": f"{HEAD}probe.secret('{SECRET}')\n"}, root)
    assert run(root).findings[0].message == "saw ***"
    assert SECRET.encode() not in stored(root)


def test_an_internal_error_does_not_tell():
    result = run(write_project(f"{HEAD}probe.secret('{SECRET}')\nprobe.blurt('{SECRET}')\n"))
    assert [error.message for error in result.errors] == ["ValueError: ***"]
    assert SECRET not in repr(result)


def test_a_likely_secret_beside_a_syntax_error_is_masked():
    result = run(write_project(f"{HEAD}db = dict(password='{SECRET}'\n"))
    assert SECRET not in "".join(result.lines(result.findings[0].location.path))


def masker(*literals):
    text = "\n".join(literals)
    lines = [Location("f", n, 1, n, len(line) + 1) for n, line in enumerate(literals, 1)]
    return Masker(lines, lambda _: text)


@pytest.mark.parametrize("others", [0, 100])
@pytest.mark.parametrize(
    ("literal", "text", "expected"),
    [
        ("'airflow'", "from airflow.sdk import DAG", "from airflow.sdk import DAG"),
        ("'airflow'", "postgres://me:airflow@db", "postgres://me:***@db"),
        ("'airflow'", 'password="airflow"', 'password="***"'),
        ("'hunter2'", "it is hunter2, not hunter22", "it is ***, not hunter22"),
        ("r'long-enough-1'", "mysql -plong-enough-1", "mysql -p***"),
        (r"'it\'s-a-secret'", "it's-a-secret", "***"),
    ],
)
def test_a_secret_is_recognised_in_other_text(literal, text, expected, others):
    assert masker(literal, *(f"'other-{n}'" for n in range(others))).text(text) == expected


def test_lines_keep_their_columns():
    text = 'a = "é1"; b = """x\r\nyy"""\n'
    places = [Location("f", 1, 5, 1, 9), Location("f", 1, 15, 2, 6)]
    assert Masker(places, lambda _: text).lines("f") == ['a = "**"; b = """*', '**"""', ""]
