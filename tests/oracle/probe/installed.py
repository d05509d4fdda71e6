"""Picks the module that speaks to the installed Airflow. Both offer the same names."""

import airflow

if airflow.__version__.startswith("2."):
    from . import airflow2 as api
else:
    from . import airflow3 as api

__all__ = ["api"]
