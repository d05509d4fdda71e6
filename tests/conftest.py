import pytest

from tests.oracle.environments import VERSIONS
from tests.oracle.harness import Airflow


@pytest.fixture(scope="session")
def airflow_for(tmp_path_factory):
    """A function from "2.11" or "3.3" to that Airflow, which starts on first use."""
    started = {}

    def get(version):
        if version not in started:
            started[version] = Airflow(version, tmp_path_factory.mktemp(f"airflow-{version}-"))
        return started[version]

    yield get
    for airflow in started.values():
        airflow.close()


@pytest.fixture(scope="session", params=VERSIONS)
def airflow(request, airflow_for):
    return airflow_for(request.param)


@pytest.fixture(scope="session")
def airflow2(airflow_for):
    return airflow_for("2.11")


@pytest.fixture(scope="session")
def airflow3(airflow_for):
    return airflow_for("3.3")
