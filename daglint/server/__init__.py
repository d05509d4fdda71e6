"""The language server: the engine, on an editor's unsaved text."""
