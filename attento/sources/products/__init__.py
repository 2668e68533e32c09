"""Product catalogs, whose titles describe their items."""
