"""Merging of the entity lists and category trees of all inputs."""

from collections import Counter

import polars as pl

from attento.ingestion.schemas import CATEGORIES, ENTITIES
from attento.nlp.normalization import normalize_text


def merge_entities(rows: pl.LazyFrame) -> pl.DataFrame:
    """Homonyms remain separate rows if their categories differ."""
    lists = pl.col("aliases", "concepts").explode().drop_nulls().unique().sort()
    entities = rows.group_by("name", "category").agg(lists).sort("name", "category")
    return entities.select(ENTITIES.names()).collect()


def merge_categories(rows: pl.LazyFrame) -> pl.DataFrame:
    """Return every path and its prefixes, with the most frequent spelling of each name."""
    paths = rows.select("path").collect()["path"].to_list()
    counts = Counter(name for path in paths for name in path)
    keys = {name: normalize_text(name).rstrip(".") for name in counts}
    spelling_by_key = {keys[name]: name for name in sorted(counts, key=lambda name: (counts[name], name))}
    canonical_paths = (tuple(spelling_by_key[keys[name]] for name in path) for path in paths)
    prefixes = {path[:depth] for path in canonical_paths for depth in range(1, len(path) + 1)}
    return pl.DataFrame({"path": [list(path) for path in sorted(prefixes)]}, CATEGORIES)
