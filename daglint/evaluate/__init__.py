"""Works out what Airflow would do with a file, without running it."""

from daglint.evaluate.evaluator import Evaluator

__all__ = ["Evaluator"]
