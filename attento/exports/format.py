"""The export format names. This module imports nothing heavy, so that `--help` can list them."""

from enum import StrEnum


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    SKOS = "skos"
    GRAPHML = "graphml"
    SYNONYMS = "synonyms"
    QUERQY = "querqy"
