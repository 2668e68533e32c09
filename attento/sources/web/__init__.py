"""Web pages and news articles, which mention entities."""
