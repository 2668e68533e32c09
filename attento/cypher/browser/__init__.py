"""The style and the guide for Neo4j Browser."""
