"""The real server process, driven by pygls's client."""

import asyncio
import sys
from contextlib import asynccontextmanager

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

DAG = """from airflow import DAG
from airflow.models import Variable
from airflow.operators.bash import BashOperator
from airflow.utils.task_group import TaskGroup

with DAG("etl", schedule=None):
    region = "😀", Variable.get("region")
    extract = BashOperator(task_id="extract", bash_command="run.sh")
    with TaskGroup("load"):
        rows = BashOperator(task_id="rows", bash_command="{{ ti.xcom_pull('extract') }}")
    extract >> rows
"""
FIXABLE = DAG.replace('"😀", ', "").replace('"run.sh"', 'f"echo {region}"')
ETL = "dags/é tl.py"


class Editor:
    def __init__(self, root):
        self.root, self.client = root, LanguageClient("test", "1")
        self.texts, self.version, self.seen, self.messages = {}, 0, {}, []
        feature = self.client.feature
        feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.seen.update({p.uri: p}))
        feature(lsp.WINDOW_SHOW_MESSAGE)(lambda p: self.messages.append(p.message))
        feature(lsp.WINDOW_LOG_MESSAGE)(lambda p: print(p.message))

    def name(self, path):
        return lsp.TextDocumentIdentifier((self.root / path).as_uri())

    def type(self, path, text):
        self.version += 1
        uri = self.name(path).uri
        if path in self.texts:
            name = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(name, [change]))
        else:
            item = lsp.TextDocumentItem(uri, "python", self.version, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.texts[path] = self.version, text

    async def diagnostics(self, path, wanted=lambda codes: True):
        while True:
            got = self.seen.get(self.name(path).uri)
            current = got and got.version == self.texts[path][0]
            if current and wanted([each.code for each in got.diagnostics]):
                return list(got.diagnostics)
            await asyncio.sleep(0.02)

    def after(self, path, mark):
        text = self.texts[path][1]
        lines = text[: text.index(mark) + len(mark)].split("\n")
        return self.name(path), lsp.Position(
            len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2
        )

    async def actions(self, path, mark, only=None):
        name, at = self.after(path, mark)
        params = lsp.CodeActionParams(name, lsp.Range(at, at), lsp.CodeActionContext([], only))
        return await self.client.text_document_code_action_async(params)

    def applied(self, path, action):
        version, text = self.texts[path]
        (change,) = action.edit.document_changes
        assert change.text_document.version == version
        lines = text.splitlines(keepends=True)
        for edit in reversed(change.edits):
            ends = edit.range.start, edit.range.end
            start, end = (len("".join(lines[: at.line])) + at.character for at in ends)
            text = text[:start] + edit.new_text + text[end:]
        return text


@asynccontextmanager
async def editing(root, files=None, workspace=True):
    for path, text in {"dags/run.sh": "echo", **(files or {})}.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    editor = Editor(root)
    client = editor.client
    await client.start_io(sys.executable, "-m", "daglint", "server")
    edits = lsp.WorkspaceEditClientCapabilities(document_changes=True)
    capabilities = lsp.ClientCapabilities(lsp.WorkspaceClientCapabilities(workspace_edit=edits))
    try:
        async with asyncio.timeout(90):  # only to end a hang
            uri = root.as_uri() if workspace else None
            await client.initialize_async(lsp.InitializeParams(capabilities, root_uri=uri))
            client.initialized(lsp.InitializedParams())
            yield editor
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


def synchronous(test):
    return lambda tmp_path: asyncio.run(test(tmp_path))


@synchronous
async def test_diagnostics_follow_the_text(root):
    async with editing(root, workspace=False) as editor:
        editor.type(ETL, "\ufeff" + DAG.replace("\n", "\r\n"))
        found = {each.code: each for each in await editor.diagnostics(ETL)}
        assert found["top-level-variable"].range.start == editor.after(ETL, '"😀", ')[1]
        editor.type(ETL, DAG + "def (:\nx = = 1\n")
        assert [each.code for each in await editor.diagnostics(ETL)] == ["syntax-error"]
        editor.type(ETL, DAG + "x = " + "[" * 9000 + "]" * 9000)
        assert await editor.diagnostics(ETL)
        editor.client.protocol.send_request(
            "textDocument/hover", lsp.HoverParams(*editor.after(ETL, "with")), msg_id="h"
        )
        editor.client.cancel_request(lsp.CancelParams("h"))
        for count in range(50):
            editor.type(ETL, DAG + "(" * count)
        editor.type(ETL, DAG.replace('Variable.get("region")', "1"))
        assert await editor.diagnostics(ETL) == []
        editor.type("script.py", "def (:")
        assert await editor.diagnostics("script.py") == []
        assert editor.messages == []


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
async def test_code_actions(root):
    async with editing(root) as editor:
        editor.type(ETL, FIXABLE)
        (everything,) = await editor.actions(ETL, "from", ["source.fixAll"])
        assert "var.value" in editor.applied(ETL, everything)
        while len(offered := await editor.actions(ETL, "Variable.get")) < 2:
            pass
        assert "var.value" in editor.applied(ETL, offered[0])
        editor.type(ETL, editor.applied(ETL, offered[-1]))
        assert await editor.diagnostics(ETL) == []
        tasks = (f'    {n} = BashOperator(task_id="{n}", bash_command="x")\n' for n in "ab")
        editor.type(ETL, FIXABLE + "".join(tasks) + "    [extract, rows] >> [a, b]\n")
        while len(offered := await editor.actions(ETL, "rows] >>")) < 2:
            pass
        assert [each.title.endswith(("(manual)", "(unsafe)")) for each in offered[:2]] == [True] * 2


@synchronous
async def test_hover_completion_definition_and_outline(root):
    other = DAG.replace('"etl"', '"other"').replace('"rows"', '"far"')
    async with editing(root, {"dags/other.py": other, ".env": "AIRFLOW_VAR_BUCKET=b"}) as editor:
        client = editor.client
        editor.type(ETL, DAG)
        for mark, shown in ((">> ro", "Upstream: `extract`"), ("Variable.g", "Why it matters")):
            got = await client.text_document_hover_async(lsp.HoverParams(*editor.after(ETL, mark)))
            assert shown in got.contents.value
        for mark, path, line in (("pull('ext", ETL, 7), ('"run', "dags/run.sh", 0)):
            params = lsp.DefinitionParams(*editor.after(ETL, mark))
            (got,) = await client.text_document_definition_async(params)
            assert (got.uri, got.range.start.line) == (editor.name(path).uri, line)
        params = lsp.DocumentSymbolParams(editor.name(ETL))
        (dag,) = await client.text_document_document_symbol_async(params)
        assert [dag.name, *(each.name for each in dag.children)] == ["etl", "extract", "load"]
        assert dag.children[1].children[0].name == "load.rows"
        for typed, name in {
            "S(trigger_dag_id='": "other",
            "S(external_dag_id='other', external_task_id='": "load.far",
            "ti.xcom_pull(task_ids=['a', 'lo": "load.rows",
            "Variable.get('": "BUCKET",
            "x = '{{ d": "ds",
            "x = '{{ macros.": "ds_add",
        }.items():
            editor.type(ETL, DAG + typed)
            params = lsp.CompletionParams(*editor.after(ETL, typed))
            for _ in range(200):  # other files' names come with the project's check
                items = await client.text_document_completion_async(params)
                if name in (labels := [each.label for each in items]):
                    break
                await asyncio.sleep(0.1)
            assert name in labels
            assert name != "load.far" or "load.rows" not in labels


@synchronous
async def test_secrets_are_masked_in_answers(root):
    secret = "Zq8" + "vT4mXw92LpR7"
    text = DAG.replace('"rows"', f'"rows_{secret}"') + f'DB_PASSWORD = "{secret}"\n'
    async with editing(root) as editor:
        editor.type(ETL, text)
        found = await editor.diagnostics(ETL, lambda codes: "hardcoded-credential" in codes)
        params = lsp.DocumentSymbolParams(editor.name(ETL))
        shown = repr([found, await editor.client.text_document_document_symbol_async(params)])
        assert "load.rows_***" in shown
        assert secret not in shown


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
