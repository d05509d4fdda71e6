"""The generator of `daglint/catalog/data`. See `docs/catalog.md`."""
