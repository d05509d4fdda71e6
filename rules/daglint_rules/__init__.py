"""The built-in rules: one package per family, one module per rule."""
