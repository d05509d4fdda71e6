"""The shipped data, against behaviour confirmed on Airflow 2.11 and 3.3."""

import json
from pathlib import Path

import pytest

from daglint.catalog import load_catalog
from daglint.catalog.releases import EVERY, format_span, parse_span
from daglint.catalog.roles import ROLE_PATHS
from daglint.catalog.store import DATA
from daglint.model.version import AirflowVersion

GOOGLE = "airflow.providers.google.cloud"
AWS = "airflow.providers.amazon.aws"
BASH = "airflow.providers.standard.operators.bash.BashOperator"
POD = "airflow.providers.cncf.kubernetes.operators.pod.KubernetesPodOperator"
SQL = "airflow.providers.common.sql.operators.sql"


def on(*version):
    return load_catalog(AirflowVersion(*version))


def label(catalog):
    return str(catalog.version)


every_target = pytest.mark.parametrize(
    "catalog", [on(), on(1), on(2), on(2, 4), on(2, 11), on(3), on(3, 0), on(3, 3)], ids=label
)


@every_target
@pytest.mark.parametrize(
    "paths",
    [
        [BASH, "airflow.operators.bash.BashOperator", "airflow.operators.BashOperator"],
        [BASH, "airflow.operators.bash_operator.BashOperator"],
        [POD, "airflow.contrib.operators.kubernetes_pod_operator.KubernetesPodOperator"],
        ["airflow.DAG", "airflow.models.DAG", "airflow.models.dag.DAG", "airflow.sdk.DAG"],
        ["airflow.operators.dummy.DummyOperator", "airflow.operators.empty.EmptyOperator"],
        ["airflow.hooks.base_hook.BaseHook", "airflow.providers.common.compat.sdk.BaseHook"],
    ],
)
def test_import_paths_of_one_class_agree(catalog, paths):
    assert len({catalog.canonical(path) for path in paths}) == 1
    assert {catalog.class_info(path).name for path in paths} == {catalog.canonical(paths[0])}


def test_the_two_variable_classes_stay_apart():
    compat = "airflow.providers.common.compat.sdk.Variable"
    assert on(3).canonical("airflow.models.Variable") != on(3).canonical("airflow.sdk.Variable")
    assert on(3).canonical(compat) == on(3).canonical("airflow.sdk.Variable")
    assert on(2).canonical(compat) == on(2).canonical("airflow.models.Variable")


@pytest.mark.parametrize("name", ["pandas.DataFrame", "airflow_utils.DAG", "airflow.nope.DAG", ""])
def test_unknown_names_are_left_alone(name):
    catalog = on()
    assert catalog.canonical(name) == name
    assert (catalog.role(name), catalog.class_info(name), catalog.constant(name)) == (None,) * 3


@every_target
def test_roles(catalog):
    expected = {path: role for role, paths in ROLE_PATHS.items() for path in paths} | {
        "airflow.models.dag.dag": "dag",
        "airflow.models.variable.Variable": "Variable",
        "airflow.decorators.task_group.task_group": "task_group",
        "airflow.providers.common.compat.sdk.task": "task",
        "airflow.providers.common.compat.sdk.Asset": "Asset",
        "airflow.models.Param": "Param",
        "airflow.models.Variable.get": None,
        "airflow.decorators.task.branch": None,
    }
    assert {path: catalog.role(path) for path in expected} == expected


@pytest.mark.parametrize(
    ("name", "in_two", "in_three"),
    [
        ("airflow", True, True),
        ("airflow.utils.dates.days_ago", True, False),
        ("airflow.contrib", True, False),
        ("airflow.operators.python_operator", True, False),
        ("airflow.operators.dummy", True, False),
        ("airflow.operators.python.PythonOperator", True, True),
        ("airflow.utils.helpers.chain", True, False),
        ("airflow.models.baseoperator.chain_linear", True, True),
        ("airflow.utils.timezone.utcnow", True, True),
        ("airflow.sdk.DAG", False, True),
        ("airflow.model", False, False),
        (f"{GOOGLE}.operators.bigquery.NoSuchOperator", False, False),
        ("airflow.models.Variable.get", None, None),
        ("airflow.providers.acme.operators.Rocket", None, None),
        ("airflow.providers.microsoft.acme", None, None),
        ("airflow.macros.my_plugin", None, None),
        ("requests.get", None, None),
    ],
)
def test_exists(name, in_two, in_three):
    assert (on(2, 11).exists(name), on(3, 3).exists(name)) == (in_two, in_three)
    assert on().exists(name) == (in_two or in_three)
    assert on(1).exists(name) is None


def test_a_release_newer_than_the_catalog_may_have_anything():
    future = on(3, 99)
    assert future.exists("airflow.sdk.DAG")
    assert future.exists("airflow.sdk.NotYetWritten") is None
    assert future.class_info(BASH).open_parameters


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("airflow.model", "airflow.models"),
        ("airflow.model.Variable", "airflow.models.Variable"),
        ("airflow.Dag", "airflow.DAG"),
        ("airflow.models.baseoperator.linear_chain", "airflow.models.baseoperator.chain_linear"),
        ("airflow.operator.bash.BashOpertor", "airflow.operators.bash.BashOperator"),
        ("airflow.providers.postgress.hooks", "airflow.providers.postgres.hooks"),
        ("airflow.models", None),
        ("airflow.sdk.DAG", None),
        ("airflow.operators.my_company_plugin", None),
    ],
)
def test_nearest(name, meant):
    assert on(2, 11).nearest(name) == meant


@every_target
def test_constants(catalog):
    assert catalog.constant("airflow.utils.trigger_rule.TriggerRule.ALL_DONE") == "all_done"
    assert catalog.constant("airflow.sdk.WeightRule.ABSOLUTE") == "absolute"
    assert catalog.constant("airflow.utils.state.State.FAILED") == "failed"
    assert catalog.constant("airflow.models.xcom.XCOM_RETURN_KEY") == "return_value"
    assert catalog.constant("airflow.settings.DAGS_FOLDER") is None


def test_version_flags():
    flag = "airflow.providers.standard.version_compat.AIRFLOW_V_3_1_PLUS"
    targets = [on(2), on(3, 0), on(3, 1), on(3), on()]
    assert [catalog.constant(flag) for catalog in targets] == [False, False, True, None, None]


def test_import_for():
    assert on(2, 6).import_for("chain_linear") is None
    assert on(2).import_for("chain_linear") is None
    assert on(2, 7).import_for("chain_linear") == "airflow.models.baseoperator"
    assert on(3).import_for("chain_linear") == "airflow.sdk"
    assert on().import_for("chain") == "airflow.models.baseoperator"
    assert on(1).import_for("chain") == "airflow.utils.helpers"


def test_exported_names():
    assert {"DAG", "Variable"} <= set(on(2, 11).exported_names("airflow.models"))
    assert "BashOperator" in on(2, 11).exported_names("airflow.operators.bash")
    assert on().exported_names("airflow.nope") == ()


def test_core_parameters_are_exact_for_a_minor():
    removed = {"schedule_interval", "timetable", "concurrency", "default_view"}
    assert removed <= on(2, 11).class_info("airflow.DAG").parameters
    assert not removed & on(3).class_info("airflow.DAG").parameters
    assert "schedule" not in on(2, 3).class_info("airflow.DAG").parameters
    python = "airflow.operators.python.PythonOperator"
    assert {"provide_context", "task_concurrency"} <= on(2, 11).class_info(python).parameters
    assert not {"provide_context", "task_concurrency"} & on(3).class_info(python).parameters


def test_a_provider_operator_takes_the_targets_base_parameters():
    assert "task_display_name" in on(2, 9).class_info(POD).parameters
    assert "task_display_name" not in on(2, 8).class_info(POD).parameters


def test_airflow_one_swallows_unknown_arguments():
    assert on(1).class_info(BASH).open_parameters


@pytest.mark.parametrize("catalog", [on(), on(2), on(2, 11), on(3), on(3, 3)], ids=label)
class TestOperators:
    def test_bash(self, catalog):
        info = catalog.class_info(BASH)
        assert (info.kind, info.short_name, info.open_parameters) == (
            "operator", "BashOperator", False,
        )  # fmt: skip
        assert info.required == {"task_id", "bash_command"}
        assert {"bash_command", "env"} <= info.stored_parameters
        assert set(info.template_ext) == {".sh", ".bash"}
        assert info.defaults["trigger_rule"] == "all_success"
        assert info.defaults["do_xcom_push"] is True

    def test_sensor(self, catalog):
        info = catalog.class_info("airflow.sensors.filesystem.FileSensor")
        assert info.is_a("BaseSensorOperator")
        assert (info.defaults["mode"], info.defaults["poke_interval"]) == ("poke", 60)

    def test_task_decorators(self, catalog):
        assert {"op_args", "op_kwargs"} <= catalog.task_decorator("python").stored_parameters
        assert catalog.task_decorator("python").required == set()
        assert catalog.task_decorator("branch").is_a("BranchPythonOperator")
        assert catalog.task_decorator("sensor").is_a("BaseSensorOperator")
        assert catalog.task_decorator("kubernetes").is_a("KubernetesPodOperator")
        assert "image" in catalog.task_decorator("docker").parameters
        assert catalog.task_decorator("pyton") is None

    def test_suffixes(self, catalog):
        spark = "airflow.providers.cncf.kubernetes.operators.spark_kubernetes"
        for name, suffixes in {
            f"{SQL}.SQLExecuteQueryOperator": {".sql", ".json"},
            f"{GOOGLE}.operators.bigquery.BigQueryInsertJobOperator": {".sql", ".json"},
            f"{spark}.SparkKubernetesOperator": {"yaml", "yml", "json"},
        }.items():
            assert set(catalog.class_info(name).template_ext) >= suffixes
        assert catalog.class_info("airflow.operators.python.PythonOperator").template_ext == ()

    @pytest.mark.parametrize(
        ("name", "field"),
        [
            (f"{AWS}.operators.glue_crawler.GlueCrawlerOperator", "config"),
            (f"{AWS}.sensors.ec2.EC2InstanceStateSensor", "target_state"),
            (f"{GOOGLE}.operators.kubernetes_engine.GKECreateClusterOperator", "body"),
            (f"{SQL}.SQLColumnCheckOperator", "partition_clause"),
        ],
    )
    def test_inspected_fields(self, catalog, name, field):
        info = catalog.class_info(name)
        assert field in info.inspected_fields
        assert field not in info.stored_parameters

    def test_a_field_templated_only_in_later_releases(self, catalog):
        info = catalog.class_info(POD)
        assert "name" in info.template_fields - info.template_fields_certain
        assert "name" not in info.stored_parameters
        assert {"env_vars", "arguments"} <= info.stored_parameters

    def test_computed_template_fields(self, catalog):
        info = catalog.class_info(f"{AWS}.operators.athena.AthenaOperator")
        assert {"query", "aws_conn_id", "region_name", "verify"} <= info.template_fields

    def test_a_retired_operator(self, catalog):
        info = catalog.class_info("airflow.operators.postgres_operator.PostgresOperator")
        assert info.defaults["postgres_conn_id"] == "postgres_default"
        assert "sql" in info.stored_parameters

    @pytest.mark.parametrize(
        ("hook", "connects"),
        [
            ("google.cloud.hooks.gcs.GCSHook", True),
            ("google.cloud.hooks.cloud_sql.CloudSQLDatabaseHook", True),
            ("google.leveldb.hooks.leveldb.LevelDBHook", True),
            ("ssh.hooks.ssh.SSHHook", True),
            ("sftp.hooks.sftp.SFTPHook", True),
            ("mongo.hooks.mongo.MongoHook", True),
            ("standard.hooks.filesystem.FSHook", True),
            ("amazon.aws.hooks.s3.S3Hook", False),
            ("postgres.hooks.postgres.PostgresHook", False),
            ("http.hooks.http.HttpHook", False),
            ("slack.hooks.slack.SlackHook", False),
            ("docker.hooks.docker.DockerHook", False),
        ],
    )
    def test_hooks_that_connect_when_built(self, catalog, hook, connects):
        assert catalog.class_info(f"airflow.providers.{hook}").connects_in_init is connects

    def test_hook_methods(self, catalog):
        postgres = catalog.class_info("airflow.providers.postgres.hooks.postgres.PostgresHook")
        assert (postgres.kind, postgres.conn_parameter) == ("hook", "postgres_conn_id")
        assert {"get_records", "get_uri", "run"} <= postgres.connection_methods
        s3 = catalog.class_info(f"{AWS}.hooks.s3.S3Hook")
        assert {"list_keys", "conn"} <= s3.connection_methods
        assert "conn" in s3.properties
        assert "parse_s3_url" in s3.local_methods


def test_context_names():
    days = {f"{day}_ds" for day in ("next", "prev", "tomorrow", "yesterday")}
    assert on().removed_context_names == {
        "conf", "execution_date", "next_execution_date", "prev_execution_date",
        "prev_execution_date_success", "triggering_dataset_events",
        *days, *(f"{day}_nodash" for day in days),
    }  # fmt: skip
    assert "execution_date" in on().context_names - on().context_keys_certain
    assert "logical_date" in on(2, 2).context_names - on(2, 1).context_names


def test_other_lists():
    assert on(2).trigger_rules - on(3).trigger_rules == {"dummy", "none_failed_or_skipped"}
    assert "dsn" in on(3, 3).masked_words - on(2, 11).masked_words
    assert "password" in on(2, 0).masked_words
    assert {"ds_add", "datetime", "uuid"} <= on().macros
    assert on().cron_presets["@daily"] == "0 0 * * *"


def test_every_stored_class_can_be_looked_up():
    files = sorted(Path(DATA, "classes").iterdir())
    names = [json.loads(line)[0] for file in files for line in file.read_bytes().splitlines()]
    assert len(names) > 2000
    for name in names[::7]:
        info = on().class_info(name)
        assert "*" not in info.parameters
        assert info.template_fields_certain <= info.template_fields
        assert info.stored_parameters <= info.templated_parameters


def test_spans_round_trip():
    masks = range(0, EVERY + 1, 331)
    assert [parse_span(format_span(mask)) for mask in masks] == list(masks)
