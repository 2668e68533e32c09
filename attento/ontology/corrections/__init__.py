"""Curators' corrections: their records, their serialization and their effect on an ontology."""
