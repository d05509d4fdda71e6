import pytest

from daglint.lint import Session
from tests.lint.projects import CALLER, HARM, HEAD, HELPER, places, request
from tests.rules.support import write_project

pytestmark = pytest.mark.usefixtures("probes")

CLAIM = "probe.claim('x')\n"


@pytest.fixture(params=[0, 1], ids=["in-process", "worker"])
def session(request, probes):
    files = {"dags/a.py": CALLER + CLAIM, "dags/b.py": HEAD + CLAIM, "dags/lib.py": HELPER}
    with opened(write_project(files), request.param) as session:
        yield session


def opened(root, jobs):
    return Session(request(root, jobs=jobs, cache=False))


def path(session, name):
    return f"{session.workspace.root}/dags/{name}"


def test_one_file_first_and_the_project_later(session):
    early = session.check_file(path(session, "a.py"))
    assert (places(early), early.complete) == ([("dags/lib.py", 3, "probe-harm")], False)
    assert (early.analysed, early.findings[0].fixes) == (2, ())
    assert session.check().analysed == 1
    late = session.check_file(path(session, "a.py"))
    assert places(late) == [("dags/a.py", 4, "probe-twice"), ("dags/lib.py", 3, "probe-harm")]
    assert (late.complete, late.analysed, len(late.findings[1].fixes)) == (True, 0, 1)


def test_an_edit_redoes_one_file(session):
    before = session.check()
    session.set_overlay(path(session, "b.py"), HARM)
    result = session.check_file(path(session, "b.py"))
    assert (places(result), result.analysed) == ([("dags/b.py", 2, "probe-harm")], 1)
    session.set_overlay(path(session, "b.py"), None)
    assert session.check().findings == before.findings


def test_findings_in_a_helper_follow_its_edits(session):
    session.check()
    session.set_overlay(path(session, "lib.py"), "\n\n" + HELPER)
    for name in ("lib.py", "a.py"):
        assert ("dags/lib.py", 5, "probe-harm") in places(session.check_file(path(session, name)))


def test_a_file_that_was_never_saved(session):
    session.check()
    session.set_overlay(path(session, "new.py"), HEAD + CLAIM)
    assert places(session.check_file(path(session, "new.py"))) == [
        ("dags/new.py", 2, "probe-twice")
    ]


def test_progress_can_abandon_a_check(session):
    def cancel(done, total):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        session.check(cancel)
    seen = []
    result = session.check(lambda *counts: seen.append(counts))
    assert (len(result.findings), result.analysed) == (3, 2)
    assert seen[-1] == (3, 3)


def test_a_question_is_answered_in_the_worker(session):
    assert session.ask(path(session, "a.py"), getattr, "role") == "dag"
