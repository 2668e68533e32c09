from collections import Counter
from itertools import combinations

import numpy as np

from attento.config.entities import CorrelationConfig, EmbeddingConfig
from attento.linkers.correlates import link_correlated_entities
from attento.miners.entities.embedding import train_embeddings
from tests.miners.entities.logs import SHOP, make_click_rows, mine_entities


def get_edges_by_pair(log):
    return {tuple(sorted((log.names[e.source], log.names[e.target]))): e for e in log.correlates}


def test_training_makes_positive_pairs_close_and_other_pairs_distant():
    ids = [f"entity-{number:03}" for number in range(60)]
    pairs = np.array([pair for group in range(15) for pair in combinations(range(group, 60, 15), 2)])
    vectors = train_embeddings(ids, pairs, np.ones(len(pairs), np.float32), EmbeddingConfig())
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    is_positive = np.subtract.outer(np.arange(60), np.arange(60)) % 15 == 0
    assert (
        distances[is_positive].max()
        < CorrelationConfig().max_distance
        < np.percentile(distances[~is_positive], 5)
    )


def test_shared_clicks_count_only_where_the_titles_explain_them():
    edges = get_edges_by_pair(mine_entities(make_click_rows(SHOP)))
    hoses = edges[tuple(sorted(SHOP["garden hose"]))]
    assert hoses.evidence == "clicked for the same query: garden hose"
    assert 0 < hoses.score <= 1
    assert tuple(sorted(SHOP["trampoline"])) not in edges


def test_a_private_query_is_no_evidence():
    rows = (
        make_click_rows(SHOP)
        + make_click_rows({"rubber garden hose grandma": SHOP["garden hose"]}, user_count=1)[:1]
    )
    rows.append(rows[-1] | {"title": SHOP["garden hose"][1]})
    assert get_edges_by_pair(mine_entities(rows))[tuple(sorted(SHOP["garden hose"]))].evidence.endswith(
        ": garden hose"
    )


def test_two_documents_make_a_pair_and_one_does_not():
    news = [
        "Talks between Peru and Nepal are said to have stalled.",
        "Officials say that Nepal will buy copper from Peru.",
        "A storm has delayed flights from Malta to Ghana.",
    ]
    assert list(get_edges_by_pair(mine_entities(documents=news))) == [("Nepal", "Peru")]


def test_consecutive_queries_of_a_session_make_a_pair():
    steps = [
        ("okker brass desk lamp", SHOP["desk lamp"][0]),
        ("fen valley steel rake", SHOP["steel rake"][0]),
    ]
    rows = [row | {"time": ""} for row in make_click_rows(SHOP)] + [
        {"query": query, "title": title, "user": f"s{user}", "time": f"2031-03-0{user + 1} 10:0{minute}"}
        for user in range(4)
        for minute, (query, title) in enumerate(steps)
    ]
    edge = get_edges_by_pair(mine_entities(rows))[steps[1][1], steps[0][1]]
    assert edge.evidence.startswith("searched in one session")


def test_edges_are_bounded_and_the_same_in_any_order_of_rows():
    rows = make_click_rows({"garden hose": [f"Okker {length} ft. Garden Hose" for length in range(10, 20)]})
    log = mine_entities(rows)
    assert log.correlates == mine_entities(rows[::-1]).correlates
    edges = link_correlated_entities(
        log.incidence, log.prepared.catalog, CorrelationConfig(max_degree=3)
    ).edges
    assert max(Counter(end for edge in edges for end in (edge.source, edge.target)).values()) == 3
