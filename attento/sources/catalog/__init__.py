"""Sources whose documents are themselves the entities."""
