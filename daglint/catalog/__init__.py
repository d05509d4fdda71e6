"""What Airflow does, per version, as data. `tools/catalog` generates it."""

from daglint.catalog.catalog import Catalog, load_catalog

__all__ = ["Catalog", "load_catalog"]
