"""Open files follow what they depend on: other files, settings and the baseline."""

import subprocess
import sys

from lsprotocol import types as lsp

from tests.server.support import DAG, ETL, FIXABLE, editing, synchronous


@synchronous
async def test_helpers_templates_and_settings_refresh_open_dags(root):
    async with editing(root, {"dags/lib.py": "", "daglint.yaml": "ignore: []"}) as editor:
        editor.type(ETL, "import lib\n" + DAG.replace('Variable.get("region")', "1"))
        assert await editor.diagnostics(ETL) == []
        editor.type("dags/lib.py", "from airflow.models import Variable\nX = Variable.get('x')\n")
        (found,) = await editor.diagnostics(ETL, lambda codes: codes == ["top-level-variable"])
        assert found.related_information[0].location.uri == editor.name("dags/lib.py").uri
        editor.type("daglint.yaml", "ignor: [")
        await editor.diagnostics(ETL, lambda codes: codes == [None])
        assert "daglint.yaml" in editor.messages[0]
        editor.type("daglint.yaml", "ignore: [top-level-variable]")
        await editor.diagnostics(ETL, lambda codes: codes == [])
        editor.type("dags/run.sh", "echo {{ dss }}")
        for path in (ETL, "dags/run.sh"):
            await editor.diagnostics(path, lambda codes: codes == ["undefined-template-name"])


@synchronous
async def test_workspace_folders_and_changes_on_disk(root):
    (root / "two/dags").mkdir(parents=True)
    (root / "two/daglint.yaml").write_text("ignore: [top-level-variable]")
    async with editing(root / "two", workspace=False) as editor:
        editor.root = root
        added = [lsp.WorkspaceFolder((root / name).as_uri(), name) for name in ("one", "two")]
        event = lsp.WorkspaceFoldersChangeEvent(added, [])
        editor.client.workspace_did_change_workspace_folders(
            lsp.DidChangeWorkspaceFoldersParams(event)
        )
        for name in ("one", "two"):
            editor.type(f"{name}/dags/etl.py", FIXABLE)
        await editor.diagnostics("one/dags/etl.py", lambda codes: codes == ["top-level-variable"])
        assert await editor.diagnostics("two/dags/etl.py") == []
        (root / "two/daglint.yaml").unlink()
        gone = lsp.FileEvent(editor.name("two/daglint.yaml").uri, lsp.FileChangeType.Deleted)
        editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([gone]))
        await editor.diagnostics("two/dags/etl.py", lambda codes: codes == ["top-level-variable"])


@synchronous
async def test_the_baseline_hides_old_findings_and_keeps_them_from_fixes(root):
    settings = "baseline: accepted.json"
    files = {ETL: FIXABLE, "daglint.yaml": settings, "dags/run.sh": "echo {{ dss }}"}
    files["dags/other.py"] = DAG.replace('"etl"', '"other"')
    async with editing(root, files) as editor:
        editor.type(ETL, FIXABLE)
        (missing,) = await editor.diagnostics(ETL)
        assert "accepted.json` does not exist" in missing.message
        command = [sys.executable, "-m", "daglint", "check", "--write-baseline", "accepted.json"]
        subprocess.run(command, cwd=root, check=True)
        made = lsp.FileEvent(editor.name("accepted.json").uri, lsp.FileChangeType.Created)
        editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([made]))
        await editor.diagnostics(ETL, lambda codes: codes == [])
        assert not await editor.actions(ETL, "from", ["source.fixAll"])
        editor.type(ETL, "\n\n" + FIXABLE + "LATE = Variable.get('late')\n")
        (new,) = await editor.diagnostics(ETL)
        assert new.range.start == editor.after(ETL, "LATE = ")[1]
        editor.type("dags/run.sh", "echo {{ dss }}\necho {{ tss }}")
        (new,) = await editor.diagnostics("dags/run.sh", bool)
        assert new.range.start.line == 1


@synchronous
async def test_a_baseline_outside_the_project_is_refused(root):
    async with editing(root, {"daglint.yaml": "baseline: ../accepted.json"}) as editor:
        editor.type(ETL, DAG)
        (found,) = await editor.diagnostics(ETL)
        assert "leads out of the project" in found.message
