"""Topics (GIANT 3.1): events with a common pattern, and events of one story."""
