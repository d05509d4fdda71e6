"""Ways to write dependencies between nodes, oldest first, and mistakes that stop a file loading."""

from itertools import pairwise


def connect(w, scope):
    nodes = scope.nodes
    if len(nodes) < 2:
        return
    # A label widens its operands to their groups, which inside a group can close a cycle.
    forms = [form for form in FORMS if form is not label or not scope.depth]
    for _ in range(w.random.randint(1, len(nodes))):
        count = w.random.randint(2, min(len(nodes), 5))
        chosen = [nodes[i] for i in sorted(w.random.sample(range(len(nodes)), count))]
        w.feature(forms)(w, chosen)


def _items(nodes):
    return ", ".join(f"*{node.name}" if node.kind == "list" else node.name for node in nodes)


def _steps(w, nodes):
    """Split the nodes into operands: (expression, whether it is a sequence)."""
    steps = []
    while nodes:
        size = 2 if len(nodes) > (1 if steps else 2) and w.chance(0.35) else 1
        taken, nodes = nodes[:size], nodes[size:]
        if size == 1:
            steps.append((taken[0].name, taken[0].kind == "list"))
        else:
            steps.append((w.pick("[{}]", "[{}]", "({})").format(_items(taken)), True))
    return steps


def _shift(w, steps, operator):
    parts = [steps[0][0]]
    for (_, was_sequence), (text, is_sequence) in pairwise(steps):
        if was_sequence and is_sequence:  # Python has no operator between two lists.
            text = f"{text}[{w.pick(0, -1)}]"
        parts.append(text)
    w.line(f" {operator} ".join(parts))


def right_shift(w, nodes):
    _shift(w, _steps(w, nodes), ">>")


def left_shift(w, nodes):
    _shift(w, _steps(w, nodes)[::-1], "<<")


def label(w, nodes):
    (first, _), (second, _), *_ = _steps(w, nodes)
    w.line(w.pick(f'{first} >> Label("go") >> {second}', f'{second} << Label("go") << {first}'))


def _one(node):
    return f"{node.name}[0]" if node.kind == "list" else node.name


def set_downstream(w, nodes):
    w.line(f"{_one(nodes[0])}.set_downstream({_steps(w, nodes[1:])[0][0]})")


def set_upstream(w, nodes):
    w.line(f"{_one(nodes[-1])}.set_upstream({_steps(w, nodes[:-1])[0][0]})")


def chain(w, nodes):
    if len(nodes) >= 4 and w.chance(0.6):
        a, b, c, d, *rest = map(_one, nodes)
        w.line(f"chain({', '.join([f'[{a}, {b}]', f'[{c}, {d}]', *rest])})")
    else:
        w.line(w.pick("chain({})", "chain(*[{}])").format(_items(nodes)))


def chain_linear(w, nodes):
    w.line(f"chain_linear({', '.join(text for text, _ in _steps(w, nodes))})")


def cross_downstream(w, nodes):
    cut = w.random.randrange(1, len(nodes))
    w.line(f"cross_downstream([{_items(nodes[:cut])}], [{_items(nodes[cut:])}])")


def edges_in_loop(w, nodes):
    row = w.name("row")
    w.line(f"{row} = [{_items(nodes)}]")
    opening, edge = w.pick(
        (f"for before, after in zip({row}, {row}[1:]):", "before >> after"),
        (f"for before, after in pairwise({row}):", "after.set_upstream(before)"),
        (f"for i in range(1, len({row})):", f"{row}[i - 1] >> {row}[i]"),
        (f"while len({row}) > 1:", f"{row}.pop() << {row}[0]"),
    )
    with w.block(opening):
        w.line(edge)


def edges_by_reduce(w, nodes):
    w.line(f"reduce(lambda before, after: before >> after, [{_items(nodes)}])")


def edge_under_condition(w, nodes):
    with w.block(f"if {w.pick('STAGE == ', 'STAGE != ')}'prod':"):
        right_shift(w, nodes)
    with w.block("else:"):
        set_upstream(w, nodes)


FORMS = [
    *[right_shift] * 4,
    left_shift,
    label,
    set_downstream,
    set_upstream,
    chain,
    chain,
    chain_linear,
    cross_downstream,
    edges_in_loop,
    edges_by_reduce,
    edge_under_condition,
]

# Each is a line about three new tasks: a, b and c.
MISTAKES = {
    "duplicate-id": ['BashOperator(task_id="{a}", bash_command="true"{dag})'],
    "cycle": ["{a} >> {b} >> {c} >> {a}", "chain({a}, [{b}, {c}], {a})", "{a} >> {b}; {a} << {b}"],
    "list-to-list": ["[{a}] >> [{b}, {c}]", "{a} >> [{b}] >> [{c}]", "({c},) << [{a}, {b}]"],
    "unknown-argument": ['EmptyOperator(task_id="{a}_more", retrys=2{dag})'],
    "unequal-chain": ["chain([{a}], [{b}, {c}])"],
}


def plant(w, scope, mistake):
    names = {letter: w.name("extra") for letter in "abc"}
    for name in names.values():
        w.line(f'{name} = EmptyOperator(task_id="{name}"{scope.dag_argument})')
    w.line(w.pick(*MISTAKES[mistake]).format(**names, dag=scope.dag_argument))
