"""The fixed parts of generated programs: imports by Airflow version, and helper modules."""

_IMPORTS = {
    2: {
        "airflow": "DAG",
        "airflow.models": "BaseOperator Variable",
        "airflow.decorators": "dag task task_group setup teardown",
        "airflow.models.baseoperator": "chain chain_linear cross_downstream",
        "airflow.operators.bash": "BashOperator",
        "airflow.operators.empty": "EmptyOperator",
        "airflow.operators.python": "PythonOperator",
        "airflow.utils.edgemodifier": "Label",
        "airflow.utils.task_group": "TaskGroup",
    },
    3: {
        "airflow.sdk": "DAG BaseOperator Variable dag task task_group setup teardown "
        "chain chain_linear cross_downstream Label TaskGroup",
        "airflow.providers.standard.operators.bash": "BashOperator",
        "airflow.providers.standard.operators.empty": "EmptyOperator",
        "airflow.providers.standard.operators.python": "PythonOperator",
    },
}

_COMMON_IMPORTS = {
    "datetime": "datetime",
    "functools": "partial reduce",
    "itertools": "pairwise",
    "pathlib": "Path",
    "airflow.providers.common.sql.operators.sql": "SQLExecuteQueryOperator",
    "common.settings": "Settings lookup",
    "common.operators": "AuditOperator ShellOperator",
    "common.tasks": "combine fetch make_step make_stage work",
    "common.pipelines": "Pipeline TeamDag",
}

MODULES = {
    "common/settings.py": """
def lookup(key):
    return Variable.get(key)


class Settings:
    def __init__(self, prefix):
        self.prefix = prefix

    @property
    def bucket(self):
        return lookup(f"{self.prefix}_bucket")
""",
    "common/operators.py": """
class ShellOperator(BashOperator):
    def __init__(self, *, name, **kwargs):
        super().__init__(task_id=f"sh_{name}", bash_command=f"echo {name}", **kwargs)


class AuditOperator(BaseOperator):
    template_fields = ("table",)

    def __init__(self, table=None, **kwargs):
        super().__init__(**kwargs)
        self.table = table

    def execute(self, context):
        print(lookup("audit_target"), self.table)
""",
    "common/tasks.py": """
def work(*args, **kwargs):
    print(lookup("work_mode"))


@task
def fetch(source=None):
    return [1, 2]


@task(task_id="merge")
def combine(*parts, **named):
    return [len(parts)]


def make_step(name, **kwargs):
    return BashOperator(task_id="step_" + name, bash_command="true", **kwargs)


def make_stage(name, size=2, **kwargs):
    with TaskGroup(name, **kwargs) as stage:
        chain(*[EmptyOperator(task_id=f"part_{n}", **kwargs) for n in range(size)])
    return stage
""",
    "common/pipelines.py": """
class TeamDag(DAG):
    def __init__(self, name, **kwargs):
        super().__init__(dag_id=f"team_{name}", **kwargs)


class Pipeline:
    def __init__(self, name, **options):
        self.dag = DAG(name.upper(), **options)

    def __enter__(self):
        return self.dag.__enter__()

    def __exit__(self, *error):
        return self.dag.__exit__(*error)

    def build(self):
        with self.dag:
            self.add_tasks()
        return self.dag
""",
}


def providers_of_names(major):
    """The module to import each name from."""
    modules = _IMPORTS[major] | _COMMON_IMPORTS
    return {name: module for module, names in modules.items() for name in names.split()}
