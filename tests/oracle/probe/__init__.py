"""The half of the harness that runs inside an Airflow environment."""
