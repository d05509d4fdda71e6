from pathlib import Path

from tests.generate.support import generate

EXAMPLE = Path(__file__).parents[2] / "examples" / "weather"
LAST_TASKS = {
    "weather_oslo": "write_report",
    "weather_sao_paulo": "print_forecast",
    "weather_st_johns": "write_report",
    "weather_nairobi": "print_forecast",
}


def test_the_committed_files_are_up_to_date(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    result = generate("--check", template="weather.py.j2", values="cities.yaml")
    assert result.exit_code == 0, result.output


def test_real_airflow_loads_what_is_generated(airflow, project):
    result = generate(template=EXAMPLE / "weather.py.j2", values=EXAMPLE / "cities.yaml")
    assert result.exit_code == 0, result.output
    assert "warning" not in result.output
    files = airflow.render(
        project, variables={"report_folder": "reports"}, logical_date="2025-03-01T06:00:00+00:00"
    )
    assert not files.errors
    assert not any(file.variables for file in files.values())
    assert {dag_id: dag.edges for dag_id, dag in files.dags.items()} == {
        dag_id: {("fetch_forecast", last)} for dag_id, last in LAST_TASKS.items()
    }
    report = files.dags["weather_oslo"].tasks["write_report"]
    assert report.fields["op_args"][1] == "reports/2025-03-01/weather_oslo.txt"
