"""Real Airflow as a test oracle. See docs/testing.md."""
