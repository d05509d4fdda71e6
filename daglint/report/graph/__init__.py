"""Task graphs and the links between DAGs, one module per output format."""
