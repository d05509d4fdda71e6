from tests.oracle import program_edges, program_tasks, programs
from tests.oracle.programs import generate

SIGNS = {
    "duplicate-id": "has already been added",
    "cycle": "Cycle detected",
    "list-to-list": "unsupported operand",
    "unknown-argument": "Invalid arguments",
    "unequal-chain": "different length",
}


def test_a_seed_decides_the_program():
    assert generate(1, 3) == generate(1, 3)
    assert generate(1, 3).files != generate(2, 3).files


def test_a_hundred_programs_use_every_construct():
    used = set().union(*(generate(seed, 2).features for seed in range(100)))
    makers = programs.STYLES + program_edges.FORMS + program_tasks.OPERATORS
    assert used >= {maker.__name__ for maker in makers + program_tasks.TASKFLOW}


def test_programs_load(airflow):
    for seed in range(40):
        program = generate(seed, airflow.major)
        files = airflow.load(program.files, variables=program.variables)
        assert files.errors == {}, seed
        assert files["dags/flow_1.py"].dags, seed


def test_each_planted_mistake_stops_its_file_loading(airflow):
    mistakes = set()
    for seed in range(25):
        program = generate(seed, airflow.major, error_rate=1)
        errors = airflow.load(program.files, variables=program.variables).errors
        assert list(errors) == ["dags/flow_1.py"], seed
        assert SIGNS[program.mistake] in errors["dags/flow_1.py"].message, seed
        mistakes.add(program.mistake)
    assert mistakes == set(SIGNS)
