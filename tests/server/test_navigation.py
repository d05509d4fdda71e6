"""What only the model can answer."""

import asyncio

from lsprotocol import types as lsp

from tests.server.support import DAG, ETL, editing, synchronous


@synchronous
async def test_hover_completion_definition_and_outline(root):
    other = DAG.replace('"etl"', '"other"').replace('"rows"', '"far"')
    async with editing(root, {"dags/other.py": other, ".env": "AIRFLOW_VAR_BUCKET=b"}) as editor:
        client = editor.client
        editor.type(ETL, DAG)
        for mark, shown in (
            (">> ro", "load.rows"),
            (">> ro", "Upstream: `extract`"),
            (">> ro", "bash_command"),
            ("    extr", "Downstream: `load.rows`"),
            ("Variable.g", "Why it matters"),
        ):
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
async def test_definition_of_another_files_dag_and_task(root):
    sensor = """    from airflow.sensors.external_task import ExternalTaskSensor
    ExternalTaskSensor(task_id="wait", external_dag_id="other", external_task_id="extract")
"""
    async with editing(root, {"dags/other.py": "\n" + DAG.replace('"etl"', '"other"')}) as editor:
        editor.type(ETL, DAG + sensor)
        for mark, line in (('dag_id="ot', 6), ('external_task_id="ex', 8)):
            params = lsp.DefinitionParams(*editor.after(ETL, mark))
            while not (found := await editor.client.text_document_definition_async(params)):
                await asyncio.sleep(0.05)  # other files' names come with the project's check
            places = [(each.uri, each.range.start.line) for each in found]
            assert places == [(editor.name("dags/other.py").uri, line)]
