"""Airflow's semantics: what its classes, decorators and operators do."""
