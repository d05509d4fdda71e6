"""Diagnostics follow the text, whatever is typed and however fast."""

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.server.support import DAG, ETL, editing, synchronous

CLEAN = DAG.replace('Variable.get("region")', "1")


@synchronous
async def test_positions_count_utf16_units(root):
    async with editing(root, workspace=False) as editor:
        editor.type(ETL, "\ufeff" + DAG.replace("\n", "\r\n"))
        (found,) = await editor.diagnostics(ETL)
        assert found.code == "top-level-variable"
        assert found.range == lsp.Range(lsp.Position(6, 19), lsp.Position(6, 41))


@synchronous
async def test_half_typed_code_gives_one_syntax_error(root):
    async with editing(root) as editor:
        editor.type(ETL, DAG + "def (:\nx = = 1\n")
        assert [each.code for each in await editor.diagnostics(ETL)] == ["syntax-error"]
        editor.type("script.py", "def (:")
        assert await editor.diagnostics("script.py") == []
        assert editor.messages == []


@synchronous
async def test_a_parser_crash_is_a_finding_and_passes(root):
    async with editing(root) as editor:
        editor.type(ETL, DAG + "x = " + "[" * 9000 + "]" * 9000)
        assert [each.code for each in await editor.diagnostics(ETL)] == ["analysis-limit"]
        editor.type(ETL, DAG + "x = " + "-" * 400_000 + "1\n")  # overflows the parser's stack
        (found,) = await editor.diagnostics(ETL)
        assert "the parser crashed" in found.message
        editor.type(ETL, DAG)
        assert [each.code for each in await editor.diagnostics(ETL)] == ["top-level-variable"]
        assert editor.messages == []


@synchronous
async def test_a_cancelled_request_is_answered_as_such(root):
    async with editing(root) as editor:
        editor.type(ETL, DAG)
        params = lsp.HoverParams(*editor.after(ETL, ">> ro"))
        answer = editor.client.protocol.send_request_async("textDocument/hover", params, "h")
        editor.client.cancel_request(lsp.CancelParams("h"))
        with pytest.raises(JsonRpcException) as refusal:
            await answer
        assert refusal.value.code == lsp.LSPErrorCodes.RequestCancelled
        assert "load.rows" in (await editor.client.text_document_hover_async(params)).contents.value
        assert [each.code for each in await editor.diagnostics(ETL)] == ["top-level-variable"]


@synchronous
async def test_a_burst_of_edits_leaves_the_diagnostics_of_the_last(root):
    async with editing(root) as editor:
        for count in range(50):
            editor.type(ETL, DAG + "(" * count)
        editor.type(ETL, CLEAN)
        assert await editor.diagnostics(ETL) == []
        await editor.actions(ETL, "from", ["source.fixAll"])  # outlasts any check under way
        assert await editor.diagnostics(ETL) == []
        assert editor.messages == []


@synchronous
async def test_closing_a_file_clears_its_diagnostics(root):
    async with editing(root) as editor:
        editor.type(ETL, DAG)
        assert await editor.diagnostics(ETL)
        editor.client.text_document_did_close(lsp.DidCloseTextDocumentParams(editor.name(ETL)))
        await editor.client.text_document_hover_async(lsp.HoverParams(*editor.after(ETL, "with")))
        assert not editor.seen[editor.name(ETL).uri].diagnostics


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
