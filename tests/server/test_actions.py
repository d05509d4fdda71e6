"""Each code action, applied as an editor would apply it."""

import asyncio

from tests.server.support import DAG, ETL, FIXABLE, editing, synchronous


async def offers(editor, mark):
    """Fixes come with the project's check; the suppression is there from the start."""
    while len(offered := await editor.actions(ETL, mark)) < 2:
        await asyncio.sleep(0.02)
    return offered


@synchronous
async def test_a_safe_fix_alone_and_with_all_others(root):
    async with editing(root) as editor:
        editor.type(ETL, FIXABLE)
        (everything,) = await editor.actions(ETL, "from", ["source.fixAll"])
        assert everything.kind == "source.fixAll.daglint"
        fix, _ = await offers(editor, "Variable.get")
        assert fix.is_preferred
        assert not fix.title.endswith(("(manual)", "(unsafe)"))
        fixed = editor.applied(ETL, fix)
        assert "var.value" in fixed
        assert editor.applied(ETL, everything) == fixed
        editor.type(ETL, fixed)
        assert await editor.diagnostics(ETL) == []


@synchronous
async def test_suppression(root):
    async with editing(root) as editor:
        editor.type(ETL, DAG)
        suppressed = editor.applied(ETL, (await editor.actions(ETL, "Variable.get"))[-1])
        comment = "    # daglint: ignore[top-level-variable]\n"
        assert suppressed == DAG.replace("    region", comment + "    region")
        editor.type(ETL, suppressed)
        assert await editor.diagnostics(ETL) == []


@synchronous
async def test_both_readings_of_list_to_list_are_labelled(root):
    tasks = (f'    {n} = BashOperator(task_id="{n}", bash_command="x")\n' for n in "ab")
    text = DAG.replace('Variable.get("region")', "1") + "".join(tasks)
    async with editing(root) as editor:
        editor.type(ETL, text + "    [extract, rows] >> [a, b]\n")
        *readings, _ = await offers(editor, "rows] >>")
        assert [each.title.split()[-1] for each in readings] == ["(unsafe)", "(manual)"]
        assert not any(each.is_preferred for each in readings)
        assert not await editor.actions(ETL, "from", ["source.fixAll"])
        fixed = [editor.applied(ETL, each) for each in readings]
        assert {each.splitlines()[-1].strip() for each in fixed} == {
            "chain([extract, rows], [a, b])",
            "cross_downstream([extract, rows], [a, b])",
        }
        for each in fixed:
            editor.type(ETL, each)
            assert await editor.diagnostics(ETL) == []
