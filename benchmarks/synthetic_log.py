"""Write a seeded synthetic click log of any size, and its ground-truth ontology.

    python benchmarks/synthetic_log.py DIRECTORY [--clicks 1000000] [--site shop] [--site web] [--seed 0]

Ten million clicks have a million distinct queries and 250,000 documents, and both grow as the clicks
to the power 0.85. Queries follow Zipf's law: a third or more occur once, and about a fifth are typos.
5% of clicks, and all clicks of a few hub queries, are noise on popular pages. Each site is one file.
"""

import argparse
import json
import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from synthetic_sites import DAY_COUNT, Search, ShopSite, Site, WebSite
from synthetic_words import HUB_QUERIES, insert_typo, sample_skewed

SITES = {"shop": ShopSite, "web": WebSite}
GROWTH_EXPONENT = 0.85
TYPO_RATIO, NOISE_CLICK_RATIO = 0.2, 0.05
_DAY_MS = 86_400_000
_BATCH_SIZE = 1_000_000


def write_log(
    directory: Path, click_count: int, sites: Sequence[str] = tuple(SITES), seed: int = 0
) -> list[Path]:
    """Return the log files. Also write the ground truth to `_planted.json`, a name that a build skips."""
    directory.mkdir(parents=True, exist_ok=True)
    scale = (click_count / 10_000_000) ** GROWTH_EXPONENT / len(sites)
    ground_truth, seen_queries = {}, set[str]()
    for site_name in sites:
        site = SITES[site_name](max(round(250_000 * scale), 100), random.Random(f"{site_name} {seed}"))
        searches = _generate_distinct_searches(site, max(round(1_000_000 * scale), 400), seen_queries)
        rows = _generate_clicks(searches, site, click_count // len(sites))
        queries, documents = pl.Series([search.query for search in searches]), pl.DataFrame(site.documents)
        with (directory / f"{site_name}.csv").open("wb") as file:
            for batch_index, batch in enumerate(rows.iter_slices(_BATCH_SIZE)):
                columns = batch.select("time", "user", query=queries.gather(batch["query"]))
                columns.hstack(documents[batch["document"]]).write_csv(file, include_header=batch_index == 0)
        article_titles = [[site.documents[row]["title"] for row in event] for event in site.events]
        ground_truth[site_name] = {"concepts": site.concepts, "events": article_titles}
    (directory / "_planted.json").write_text(json.dumps(ground_truth))
    return [directory / f"{site}.csv" for site in sites]


def _generate_distinct_searches(site: Site, count: int, seen_queries: set[str]) -> list[Search]:
    """Return `count` searches by descending popularity, adding their queries to `seen_queries`."""
    rng, searches = site.rng, []
    for search in chain((Search(hub, [], 5000) for hub in HUB_QUERIES), site.generate_searches()):
        variants = [search]
        if searches and rng.random() < TYPO_RATIO:
            original = sample_skewed(searches, rng)
            if len(original.query) > 3:
                variants.append(original._replace(query=insert_typo(original.query, rng), popularity=0.3))
        for variant in variants:
            if (query := variant.query.lower()) not in seen_queries:
                seen_queries.add(query)
                searches.append(variant._replace(query=query))
        if len(searches) >= count:
            return sorted(
                searches[:count], key=lambda search: -search.popularity * rng.lognormvariate(0, 1.5)
            )
    raise AssertionError("generate_searches() must be infinite.")


def _generate_clicks(searches: list[Search], site: Site, click_count: int) -> pl.DataFrame:
    rng, document_count = np.random.default_rng(site.rng.getrandbits(64)), len(site.documents)
    weights = (np.arange(len(searches)) + 30.0) ** -1.1
    counts = 1 + rng.multinomial(max(click_count - len(searches), 0), weights / weights.sum())
    query = rng.permutation(np.repeat(np.arange(len(searches)), counts))
    click_count = len(query)

    results = [search.documents[:60] for search in searches]
    lengths = np.array([len(documents) for documents in results])
    rank = (lengths[query] * rng.random(click_count) ** 2).astype(int)
    relevant = np.fromiter(chain(*results, [0]), int)[(lengths.cumsum() - lengths)[query] + rank]
    popular = rng.permutation(document_count)[(document_count ** rng.random(click_count)).astype(int) - 1]
    is_noise = (rng.random(click_count) < NOISE_CLICK_RATIO) | (lengths[query] == 0)

    # A session is a few clicks at one-minute intervals.
    session = np.cumsum(rng.random(click_count) < 0.6)
    user = (click_count // 5 * rng.random(session[-1] + 1) ** 1.3).astype(int) + 1
    time = rng.integers(0, DAY_COUNT * _DAY_MS, session[-1] + 1)[session] + 60_000 * (
        np.arange(click_count) - np.searchsorted(session, session)
    )
    burst_day = np.array([search.burst_day for search in searches])[query]
    time = np.where(burst_day < 0, time, burst_day * _DAY_MS + time % (2 * _DAY_MS))
    # A noise click on a news article must not precede its publication time.
    publication_times = np.zeros(document_count, int)
    for search in (search for search in searches if search.burst_day > 0):
        publication_times[search.documents] = search.burst_day * _DAY_MS
    popular[time < publication_times[popular]] = 0
    return pl.DataFrame(
        {
            "time": np.datetime64("2026-03-01", "ms") + time.astype("timedelta64[ms]"),
            "user": user[session],
            "query": query,
            "document": np.where(is_noise, popular, relevant),
        }
    ).sort("time", maintain_order=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--clicks", type=int, default=1_000_000)
    parser.add_argument("--site", choices=SITES, action="append")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(*write_log(options.directory, options.clicks, options.site or tuple(SITES), options.seed), sep="\n")
