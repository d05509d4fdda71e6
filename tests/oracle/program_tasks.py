"""Ways to make tasks and groups. Each writes some lines and returns a Node for them."""

import json

import yaml

from tests.oracle.program_edges import connect
from tests.oracle.program_writer import Node


def write_tasks(w, scope):
    makers = OPERATORS + ([] if scope.dag else TASKFLOW)
    if scope.depth < 2:
        makers += [group_block] * 2 + ([] if scope.dag else [group_function] * 2)
    if not scope.mapped:  # Airflow refuses a mapping inside a mapped group.
        makers += [mapped_operator] + ([] if scope.dag else [mapped_taskflow])
        if not scope.dag and scope.depth < 2:
            makers += [mapped_group]
    own = []
    for _ in range(w.random.randint(1, 3) if scope.depth else w.random.randint(2, 7)):
        own.append(w.feature(makers)(w, scope))
        scope.nodes.append(own[-1])
    connect(w, scope)
    return own


def variable_read(w):
    key = w.name("key")
    form, key = w.pick(
        (f'Variable.get("{key}")', key),
        (f'lookup("{key}")', key),
        (f'Settings("{key}").bucket', f"{key}_bucket"),
        (f'Variable.get(f"{{STAGE}}_{key}", "fallback")', None),
    )
    if key:
        w.variables[key] = "value"
    return form


def _id(w, name):
    stem, number = name.split("_")
    return w.pick(
        *[f'"{name}"'] * 5,
        f'f"{{STAGE}}_{name}"',
        f'"{stem}-%02d" % {number}',
        f'"{{}}_{{}}".format("{stem}", {number})',
        f'"_".join(["{stem}", str({number})]).upper()',
    )


def _options(w, scope):
    option = w.pick(*[""] * 5, ", retries=2", ', trigger_rule="none_failed"', ', **{"owner": "a"}')
    return option + scope.dag_argument


def _value(w, scope):
    """An argument: a constant, or earlier results, perhaps inside containers."""
    results = [node.result for node in scope.nodes if node.result]
    if not results or w.chance(0.3):
        return w.pick("1", '"{{ ds }}"')
    w.features.add("passed_result")
    shape = w.pick("{0}", "{0}", "[{0}, {1}]", '{{"k": {0}}}', '{{"k": [({0}, 1)], "m": {1}}}')
    return shape.format(w.pick(*results), w.pick(*results))


def _assign(w, name, expression, result=None, kind="task"):
    w.line(f"{name} = {expression}")
    return Node(name, kind, result)


def operator(w, scope):
    name = w.name("op")
    cls, arguments = w.pick(
        ("EmptyOperator", ""),
        ("BashOperator", ', bash_command="true"'),
        ("SQLExecuteQueryOperator", ', sql="SELECT 1", conn_id="warehouse"'),
        ("PythonOperator", f", python_callable=work, op_args=[{_value(w, scope)}]"),
        ("PythonOperator", f', python_callable=work, op_kwargs={{"x": {_value(w, scope)}}}'),
    )
    call = f"{cls}(task_id={_id(w, name)}{arguments}{_options(w, scope)})"
    return _assign(w, name, call, f"{name}.output")


def parse_time_variable(w, scope):
    name = w.name("op")
    arguments = f'bash_command="echo " + {variable_read(w)}{_options(w, scope)}'
    return _assign(w, name, f'BashOperator(task_id="{name}", {arguments})')


def run_time_variable(w, scope):
    name = w.name("op")
    arguments = f"python_callable=lambda: {variable_read(w)}{_options(w, scope)}"
    return _assign(w, name, f'PythonOperator(task_id="{name}", {arguments})')


def project_operator(w, scope):
    name = w.name("op")
    start = w.pick(
        f'ShellOperator(name="{name}"',
        f"AuditOperator(task_id={_id(w, name)}, table={_value(w, scope)}",
        f'make_step("{name}"',
        f'partial(BashOperator, bash_command="true")(task_id="{name}"',
    )
    return _assign(w, name, f"{start}{_options(w, scope)})", f"{name}.output")


def operators_in_loop(w, scope):
    name = w.name("many")
    items = w.pick("range(2)", '["a", "b", "c"]', '"x y".split()', 'sorted({"q": 1, "p": 2})')
    call = f'EmptyOperator(task_id=f"{name}_{{item}}"{_options(w, scope)})'
    if w.chance(0.5):
        return _assign(w, name, f"[{call} for item in {items}]", kind="list")
    with w.block(f"{name} = []", f"for item in {items}:"):
        w.line(f"{name}.append({call})")
    return Node(name, "list")


def shape_from_file(w, scope):
    name = w.name("steps")
    ids = [f"{name}_{letter}" for letter in "abcd"[: w.random.randint(2, 4)]]
    steps = [
        {"id": id_, "after": [other for other in ids[:n] if w.chance(0.5)]}
        for n, id_ in enumerate(ids)
    ]
    suffix, dump, load = w.pick(
        ("json", json.dumps, "json.load"), ("yaml", yaml.safe_dump, "yaml.safe_load")
    )
    w.files[f"dags/shapes/{name}.{suffix}"] = dump({"steps": steps})
    path = w.pick(
        f'Path(__file__).parent / "shapes" / "{name}.{suffix}"',
        f'os.path.join(os.path.dirname(__file__), "shapes/{name}.{suffix}")',
    )
    with w.block(f"with open({path}) as stream:"):
        w.line(f"shape = {load}(stream)")
    with w.block("by_id = {}", 'for step in shape["steps"]:'):
        w.line(f'by_id[step["id"]] = EmptyOperator(task_id=step["id"]{scope.dag_argument})')
        with w.block('for earlier in step.get("after", []):'):
            w.line('by_id[earlier] >> by_id[step["id"]]')
    return _assign(w, name, "list(by_id.values())", kind="list")


def setup_and_teardown(w, scope):
    up, use, down = (w.name(stem) for stem in ("up", "use", "down"))
    for name in (up, use, down):
        w.line(f'{name} = EmptyOperator(task_id="{name}"{scope.dag_argument})')
    w.line(
        w.pick(
            f"{up} >> {use} >> {down}.as_teardown(setups={up})",
            f"{up}.as_setup() >> {use} >> {down}.as_teardown()",
        )
    )
    return Node(w.pick(use, down))


def group_from_helper(w, scope):
    name = w.name("stage")
    call = f'make_stage("{name}", size={w.random.randint(1, 3)}{scope.dag_argument})'
    return _assign(w, name, call, kind="group")


def taskflow(w, scope):
    name, function = w.name("result"), w.name("compute")
    general = ("task", "task()", f'task(task_id="{name}")')
    if scope.dag:
        decorator = w.pick(f"{scope.dag}.{w.pick(*general)}", f"task.bash(dag={scope.dag})")
    else:
        decorator = w.pick(*general, "task.bash", "task.python", "task.short_circuit")
    with w.block(f"@{decorator}", f"def {function}(x=None):"):
        w.line(f"return {variable_read(w) if w.chance(0.3) else repr('true')}")
    for _ in range(w.pick(0, 0, 1, 2)):
        w.features.add("repeated_call")
        w.line(f"{function}({_value(w, scope)})")
    return _assign(w, name, f"{function}({w.pick('', 'x=')}{_value(w, scope)})", name)


def shared_taskflow(w, scope):
    name = w.name("result")
    first, second = _value(w, scope), _value(w, scope)
    call = w.pick(f"fetch({first})", f"combine({first}, more={second})", f"combine(fetch({first}))")
    return _assign(w, name, call, name)


def taskflow_override(w, scope):
    name = w.name("result")
    changes = w.pick(f"task_id={_id(w, name)}", 'task_id="renamed"', "retries=3")
    return _assign(w, name, f"fetch.override({changes})({_value(w, scope)})", name)


def multiple_outputs(w, scope):
    name, function = w.name("result"), w.name("split")
    decorator, annotation = w.pick(("@task(multiple_outputs=True)", ""), ("@task", " -> dict"))
    with w.block(decorator, f"def {function}(){annotation}:"):
        w.line('return {"left": 1}')
    return _assign(w, name, f"{function}()", f'{name}["left"]')


def taskflow_setup_and_teardown(w, scope):
    name, up, down = w.name("result"), w.name("up"), w.name("down")
    with w.block("@setup", f"def {up}():"):
        w.line("return 1")
    with w.block("@teardown", f"def {down}(made=None):"):
        w.line("print(made)")
    if w.chance(0.5):
        with w.block(f"with {up}() >> {down}():"):
            w.line(f"{name} = fetch()")
    else:
        w.line(f"made = {up}()", f"{name} = fetch(made)", f"{name} >> {down}(made)")
    return Node(name, result=name)


def _iterable(w, scope):
    # Airflow maps over whole return values only.
    results = [node.result for node in scope.nodes if node.result and "[" not in node.result]
    return w.pick('["a", "b"]', *results)


def mapped_operator(w, scope):
    name = w.name("mapped")
    start = f'BashOperator.partial(task_id="{name}"{scope.dag_argument})'
    expansion = w.pick(
        f"expand(bash_command={_iterable(w, scope)})", 'expand_kwargs([{"bash_command": "true"}])'
    )
    return _assign(w, name, f"{start}.{expansion}", f"{name}.output")


def mapped_taskflow(w, scope):
    name, items = w.name("mapped"), _iterable(w, scope)
    call = w.pick(
        f"fetch.expand(source={items})",
        f"combine.partial(fixed={_value(w, scope)}).expand(each={items})",
        f'fetch.override(task_id="{name}").expand_kwargs([{{"source": 1}}])',
    )
    return _assign(w, name, call, name)


def group_block(w, scope):
    name = w.name("group")
    options = w.pick("", "", ', default_args={"retries": 1}')
    if not scope.repeated and w.chance(0.25):
        w.features.add("prefix_group_id")
        options += ", prefix_group_id=False"
    inner = scope.inner()
    if scope.nodes and w.chance(0.4):
        inner.nodes.append(w.pick(*scope.nodes))
    group_id = w.pick(f'"{name}"', f'group_id="{name}"')
    with w.block(f"with TaskGroup({group_id}{options}{scope.dag_argument}) as {name}:"):
        write_tasks(w, inner)
    return Node(name, "group")


def group_function(w, scope):
    name, function = w.name("group"), w.name("section")
    decorator = w.pick("@task_group", "@task_group()", f'@task_group(group_id="{name}")')
    node = Node(name, "group")
    twice = w.chance(0.3)
    with w.block(decorator, f"def {function}(given):"):
        if w.chance(0.5):
            w.line("fetch(given)")
        last = write_tasks(w, scope.inner(repeated=scope.repeated or twice))[-1]
        if w.chance(0.5):
            w.features.add("group_returning_tasks")
            wrap = last.kind != "list" and w.chance(0.4)
            w.line(f"return [{last.name}, fetch()]" if wrap else f"return {last.name}")
            node = Node(name, "list" if wrap else last.kind)
    if twice:
        renamed = f'{function}.override(group_id="{name}_copy")(0)'
        # Airflow 2 adds no suffix to a repeated group inside another group, and fails.
        w.line(renamed if scope.depth else w.pick(renamed, f"{function}(0)"))
    w.line(f"{name} = {function}({_value(w, scope)})")
    return node


def mapped_group(w, scope):
    name, function = w.name("group"), w.name("section")
    with w.block("@task_group", f"def {function}(item):"):
        w.line("fetch(item)")
        write_tasks(w, scope.inner(mapped=True))
    return _assign(w, name, f"{function}.expand(item={_iterable(w, scope)})", kind="group")


OPERATORS = [
    *[operator] * 5,
    *[project_operator] * 2,
    *[taskflow] * 2,
    parse_time_variable,
    run_time_variable,
    operators_in_loop,
    shape_from_file,
    setup_and_teardown,
    group_from_helper,
]
# These find their DAG only through an enclosing `with` block.
TASKFLOW = [
    *[shared_taskflow] * 2,
    taskflow_override,
    multiple_outputs,
    taskflow_setup_and_teardown,
]
