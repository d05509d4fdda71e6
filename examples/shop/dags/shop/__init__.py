"""Code that the shop's DAGs share."""
