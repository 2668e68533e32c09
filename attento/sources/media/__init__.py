"""Media catalogs (films, games, books), whose titles name their items."""
