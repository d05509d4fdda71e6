"""The shipped data, compared with the classes and modules of a real Airflow."""

import json
from pathlib import Path

import pytest

from daglint.catalog import load_catalog
from daglint.model.version import AirflowVersion


@pytest.fixture(scope="module")
def real(airflow):
    printed = airflow.python(Path(__file__).with_name("survey.py").read_text(encoding="utf-8"))
    return json.loads(printed.splitlines()[-1])


@pytest.fixture(scope="module")
def catalog(airflow):
    return load_catalog(AirflowVersion(*map(int, airflow.version.split("."))))


@pytest.fixture(scope="module")
def classes(real, catalog):
    assert len(real["classes"]) > 60
    assert [name for name in real["classes"] if not catalog.class_info(name)] == []
    return [(name, catalog.class_info(name), facts) for name, facts in real["classes"].items()]


def test_every_importable_name_exists(real, catalog):
    assert len(real["names"]) > 2000
    assert [name for name in real["names"] if catalog.exists(name) is False] == []


def test_core_names_that_the_catalog_offers_can_be_imported(airflow, catalog):
    modules = ["airflow", "airflow.models", "airflow.decorators", "airflow.sdk"]
    modules += ["airflow.operators.python", "airflow.utils.dates", "airflow.utils.helpers"]
    names = [(m, name) for m in modules if catalog.exists(m) for name in catalog.exported_names(m)]
    assert len(names) > 100
    airflow.python("\n".join(f"from {module} import {name}" for module, name in names))


def test_import_paths_of_one_class_share_a_canonical_name(real, catalog):
    assert len(real["aliases"]) > 100
    differing = {
        alias: (catalog.canonical(alias), catalog.canonical(home))
        for alias, home in real["aliases"].items()
        if catalog.canonical(alias) != catalog.canonical(home)
    }
    assert differing == {}


def test_constants_have_their_real_values(real, catalog):
    known = {n: catalog.constant(n) for n in real["constants"] if catalog.constant(n) is not None}
    assert len(known) > 80
    assert known == {name: real["constants"][name] for name in known}


def test_ancestors(classes):
    for name, info, facts in classes:
        assert set(facts["ancestors"]) <= {*info.ancestors, "ResumableJobMixin"}, name


def test_parameters(classes):
    for name, info, facts in classes:
        assert info.open_parameters or set(facts["parameters"]) <= info.parameters, name
        assert info.required <= set(facts["required"]), name


def test_core_signatures_are_exact(real, catalog):
    for name, parameters in real["signatures"].items():
        info = catalog.class_info(name)
        assert {p for p in info.parameters if not p.startswith("_")} == set(parameters), name
        assert not info.open_parameters


def test_defaults(classes):
    for name, info, facts in classes:
        for parameter in info.defaults.keys() & facts["defaults"].keys():
            assert info.defaults[parameter] == facts["defaults"][parameter], (name, parameter)


def test_template_fields_and_suffixes(classes):
    for name, info, facts in classes:
        fields, suffixes = set(facts["template_fields"]), set(facts["template_ext"])
        assert info.template_fields_certain <= fields <= info.template_fields, name
        assert set(info.template_ext_certain) <= suffixes <= set(info.template_ext), name
        assert name.startswith("airflow.providers.") or fields == info.template_fields, name


def test_task_decorators(real, catalog):
    assert {"python", "bash", "kubernetes"} <= set(real["task_decorators"])
    assert [name for name in real["task_decorators"] if not catalog.task_decorator(name)] == []


@pytest.mark.parametrize(
    "fact", ["context_keys_certain", "filters", "masked_words", "trigger_rules", "weight_rules"]
)
def test_lists(real, catalog, fact):
    assert getattr(catalog, fact) == set(real[fact])


def test_macros_and_presets(real, catalog):
    assert set(real["macros"]) <= catalog.macros
    assert catalog.cron_presets == real["cron_presets"]
