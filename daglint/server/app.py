"""The protocol: which message leads where."""

from __future__ import annotations

import gc
import logging
import os
import sys
import sysconfig
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from daglint import __version__
from daglint.lint.request import Request
from daglint.lint.spawning import start_spare
from daglint.project import UsageError
from daglint.server import actions, names, structure
from daglint.server.documents import path_of
from daglint.server.editor import Editor
from daglint.server.projects import Projects
from daglint.server.view import View

T = TypeVar("T")

_FIXES_SECONDS = 2
"""How long a request for fixes waits for the project's check, without which there are none."""


def serve(request: Request) -> NoReturn:
    start_spare()
    # pygls applies partial changes by `str.splitlines`, whose lines are not an editor's.
    server = LanguageServer("daglint", __version__, lsp.TextDocumentSyncKind.Full)
    editor = Editor(server)
    projects = Projects(request, editor)
    _follow_changes(server, editor, projects)
    _answer_questions(server, editor, projects)
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs messages, with files' text
    sys.setswitchinterval(0.001)  # the project's check shares this process with each edit's
    sysconfig.get_config_vars()  # finding ruff needs them; before 3.12, threads race to load them
    stdout, sys.stdout = sys.stdout, sys.stderr  # a plugin may print
    try:
        server.start_io(stdout=stdout.buffer)
    finally:  # without waiting for a check; workers end when their pipes close
        os._exit(0 if projects.is_shut_down else 1)


def _load_engine() -> None:
    """After the handshake, and so often before any file is open."""
    import_module("daglint.lint.analysis").load_registry()
    gc.freeze()  # or each full collection, in the midst of an edit, would walk all that code


def _follow_changes(server: LanguageServer, editor: Editor, projects: Projects) -> None:
    @server.feature(lsp.INITIALIZED)
    def initialized(_: Any) -> None:
        folders_changed(None)
        if editor.capability("workspace.did_change_watched_files.dynamic_registration"):
            projects.is_watched = True
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher("**/*")])
            watch = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(lsp.RegistrationParams([watch]))
        _load_engine()

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_: Any) -> None:
        folders = [folder.uri for folder in server.workspace.folders.values()]
        projects.set_folders(folders or filter(None, [server.workspace.root_uri]))

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: Any) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        projects.put(uri, version, server.workspace.get_text_document(uri).source)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: Any) -> None:
        opened(params)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        projects.saved(path_of(params.text_document.uri) or "")

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        projects.close(params.text_document.uri)

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
        projects.changed_on_disk(filter(None, (path_of(event.uri) for event in params.changes)))

    @server.feature(lsp.SHUTDOWN)
    def shutdown(_: Any) -> None:
        projects.shut_down()


def _answer_questions(server: LanguageServer, editor: Editor, projects: Projects) -> None:
    async def ask(params: Any, question: Callable[..., T], *arguments: object) -> T | None:
        if (found := projects.find(params.text_document.uri)) is None:
            return None
        project, document = found
        try:
            return await project.view(lambda view: question(view, document, *arguments))
        except UsageError:  # bad settings, which the diagnostics tell of
            return None

    def versioned() -> bool:
        return bool(editor.capability("workspace.workspace_edit.document_changes"))

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        return await ask(params, structure.hover, params.position)

    @server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lsp.DocumentSymbolOptions(label="Airflow"))
    async def outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol] | None:
        return await ask(params, structure.outline)

    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(["'", '"', ".", "{"]))
    async def completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
        return await ask(params, names.complete, params.position)

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
        return await ask(params, names.definitions, params.position) or None

    @server.feature(
        lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(["quickfix", actions.FIX_ALL])
    )
    async def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        if (found := projects.find(params.text_document.uri)) is None:
            return []
        (project, document), only = found, params.context.only or ["quickfix"]
        offered: list[lsp.CodeAction] = []
        findings = await ask(params, actions.findings_in, params.range)
        if findings and "quickfix" in only:
            if not await ask(params, View.is_complete):
                await project.settle(_FIXES_SECONDS)
            offered += await ask(params, actions.quick_fixes, params.range, versioned()) or ()
        wants_all = {"source", "source.fixAll", actions.FIX_ALL}.intersection(only)
        is_checked = await ask(params, View.is_checked)
        if wants_all and is_checked:
            edits = await project.safe_edits(document.path)
            edit = await project.view(lambda view: actions.workspace_edit(view, edits, versioned()))
            title = "Apply all safe daglint fixes"
            offered += [lsp.CodeAction(title, actions.FIX_ALL, edit=edit)] if edits else []
        if projects.find(document.uri) != found:
            raise JsonRpcException("the file has changed", lsp.LSPErrorCodes.ContentModified.value)
        return offered
