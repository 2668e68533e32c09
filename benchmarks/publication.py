"""Select the thresholds of the publication rule on half of the `games` queries, and evaluate on the others.

python benchmarks/publication.py DATA

The user column is hidden from the rule and serves as the ground truth. A threshold is safe if at most 1% of
what it publishes comes from one user. The strictest safe one with 95% of the best safe recall is selected.
"""

import argparse
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.corpus.loading import load_corpus
from attento.corpus.shared_phrases import MIN_SENDER_GROUPS
from attento.nlp.normalization import normalize_text
from attento.nlp.terms import to_term, tokenize
from attento.numeric.tfidf import add_bigrams

MAX_SINGLE_USER_RATIO = 0.01
MIN_RELATIVE_RECALL = 0.95
COUNTS = range(2, 9)
SPAN_HOURS = (1, 6, 24, 168)


def is_held_out(text):
    return zlib.crc32(text.encode()) % 2 == 1


def count_outcomes(published, user_counts, held_out):
    """Return the published and total counts of single-user texts, then those of multi-user texts."""
    texts = [text for text in user_counts if is_held_out(text) == held_out]
    single = {text for text in texts if user_counts[text] == 1}
    multiple = set(texts) - single
    return len(single & published), len(single), len(multiple & published), len(multiple)


def select_threshold(values, thresholds, user_counts):
    true_positives = {}
    for threshold in thresholds:
        published = {text for text, value in values.items() if value >= threshold}
        single_count, _, multiple_count, _ = count_outcomes(published, user_counts, held_out=False)
        if single_count <= MAX_SINGLE_USER_RATIO * (single_count + multiple_count):
            true_positives[threshold] = multiple_count
    min_count = MIN_RELATIVE_RECALL * max(true_positives.values())
    return max(threshold for threshold, count in true_positives.items() if count >= min_count)


def print_outcomes(label, published, user_counts):
    single_count, single_total, multiple_count, multiple_total = count_outcomes(published, user_counts, True)
    print(
        f"{label}: {single_count} of {single_total:,} single-user published "
        f"({single_count / single_total:.2%}), "
        f"recall {multiple_count / multiple_total:.1%} of {multiple_total:,}"
    )


def find_shared_queries(rows):
    """Return the queries in which the product finds several users, and all the queries that it retains."""
    with tempfile.TemporaryDirectory() as directory:
        rows.write_csv(path := Path(directory, "log.csv"))
        queries = load_corpus([path], config=CorpusConfig(allow_unfit=True)).queries
    return set(queries.filter("has_several_users")["query"]), set(queries["query"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    log = pl.read_csv(parser.parse_args().data / "games/clicks.csv", infer_schema=False)
    log = log.with_columns(pl.col("query").map_elements(normalize_text, pl.String))
    variants = {
        "Times": log.select("time", "query", "doc_id"),
        "Dates only": log.select(pl.col("time").str.head(10), "query", "doc_id"),
        "No times": log.select("query", "doc_id"),
        "Counts only": log.group_by("query").len("clicks"),
    }
    outcomes = {label: find_shared_queries(rows) for label, rows in variants.items()}
    time = pl.col("time").str.to_datetime("%Y-%m-%d %H:%M:%S%.f")
    queries = log.filter(pl.col("query").is_in(list(outcomes["Times"][1]))).group_by("query")
    queries = queries.agg(
        users=pl.col("user").unique(),
        min_span_hours=(time.max() - time.min()).dt.total_minutes() / 60,
        min_distinct_clicks=pl.n_unique("doc_id"),
        min_row_clicks=pl.len(),
    )
    user_counts = dict(queries.select("query", pl.col("users").list.len()).iter_rows())
    for name, thresholds in (
        ("min_span_hours", SPAN_HOURS),
        ("min_distinct_clicks", COUNTS),
        ("min_row_clicks", COUNTS),
    ):
        threshold = select_threshold(dict(queries["query", name].iter_rows()), thresholds, user_counts)
        print(f"corpus.{name}: selected {threshold}, default {getattr(CorpusConfig(), name)}")
    for label, (published, _) in outcomes.items():
        print_outcomes(label, published, user_counts)

    phrase_users, query_counts = defaultdict(set), defaultdict(int)
    for query, users in queries["query", "users"].iter_rows():
        for phrase in set(add_bigrams(list(map(to_term, tokenize(query))))):
            phrase_users[phrase].update(users)
            query_counts[phrase] += 1
    user_counts = {phrase: len(users) for phrase, users in phrase_users.items()}
    threshold = select_threshold(query_counts, COUNTS, user_counts)
    print(f"MIN_SENDER_GROUPS: selected {threshold}, default {MIN_SENDER_GROUPS}")
    published = {phrase for phrase, count in query_counts.items() if count >= MIN_SENDER_GROUPS}
    print_outcomes("Phrases", published, user_counts)


if __name__ == "__main__":
    main()
