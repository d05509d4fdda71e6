"""What Airflow does, per version, as data. `tools/catalog` generates it."""

from daglint.catalog.catalog import Catalog, load_catalog
from daglint.catalog.names import is_airflow

__all__ = ["Catalog", "is_airflow", "load_catalog"]
