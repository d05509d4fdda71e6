"""What Airflow made of some files, as plain data."""

from dataclasses import dataclass, field


@dataclass
class Error:
    type: str  # The exception's class name, without its module.
    message: str
    traceback: str = field(repr=False)


@dataclass
class Task:
    task_id: str
    operator: str  # As the UI shows it: "BashOperator", "@task".
    class_name: str
    trigger_rule: str
    mapped: bool
    # Set by render(): the template fields, once per map index, or why they did not render.
    rendered: list[dict] = field(default_factory=list)
    error: Error | None = None

    @property
    def fields(self):
        """The rendered fields of a task that is not mapped."""
        assert self.error is None, self.error.traceback
        (fields,) = self.rendered
        return fields


@dataclass
class Dag:
    dag_id: str
    tasks: dict[str, Task]
    edges: set[tuple[str, str]]
    serialized: str = field(repr=False)  # The JSON text that Airflow would store.


@dataclass
class File:
    dags: dict[str, Dag]
    error: Error | None
    variables: set[str]  # Keys read while parsing.
    connections: set[str]


class Files(dict):
    """A File for each path that Airflow would parse, with views over all of them."""

    @property
    def dags(self):
        return {dag_id: dag for file in self.values() for dag_id, dag in file.dags.items()}

    @property
    def errors(self):
        return {path: file.error for path, file in self.items() if file.error}

    @property
    def file(self):
        """The only file."""
        (file,) = self.values()
        return file

    @property
    def dag(self):
        """The only DAG, which must have loaded."""
        assert not self.errors, self.errors
        (dag,) = self.dags.values()
        return dag


@dataclass
class TaskRun:
    state: str | None
    error: Error | None
    output: str = field(repr=False)  # All that was printed or logged while the task ran.
    masked_output: str = field(repr=False)  # The same, after Airflow's secrets masker.
    xcoms: dict  # As stored, so a frame or a date is in its serialized form.


@dataclass
class Run:
    state: str
    tasks: dict[str, TaskRun]  # A mapped instance is under "task_id[index]".


def read_file(data):
    return File(
        {dag["dag_id"]: _read_dag(dag) for dag in data["dags"]},
        _read_error(data["error"]),
        set(data["variables"]),
        set(data["connections"]),
    )


def read_run(data):
    return Run(data["state"], {name: _build(TaskRun, task) for name, task in data["tasks"].items()})


def _read_dag(data):
    tasks = {task["task_id"]: _build(Task, task) for task in data["tasks"]}
    return Dag(data["dag_id"], tasks, set(map(tuple, data["edges"])), data["serialized"])


def _build(cls, data):
    return cls(**data | {"error": _read_error(data.get("error"))})


def _read_error(data):
    return Error(**data) if data else None
