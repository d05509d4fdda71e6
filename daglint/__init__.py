"""A linter and DAG-file analyzer for Apache Airflow."""

__version__ = "0.1.0"
