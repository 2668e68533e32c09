"""Every Cypher statement: the schema, reading and writing."""
