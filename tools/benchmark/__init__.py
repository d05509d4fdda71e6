"""Times daglint beside its peers."""
