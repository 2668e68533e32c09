import math

import numpy as np
import pytest
from scipy import sparse

from attento.config.entities import ClusteringConfig, FeatureSpace
from attento.miners.entities.committees import UNCLUSTERED, cluster_by_committee
from attento.miners.entities.feature_spaces import build_feature_vectors, compute_corrected_pmi
from attento.miners.entities.neighbors import find_nearest_neighbors
from attento.numeric.sparse import normalize_csr_rows_l2
from tests.miners.entities.logs import SHOP, make_click_rows, mine_entities


def test_corrected_pmi_follows_the_formula():
    weights = compute_corrected_pmi(sparse.csr_array([[3.0, 1.0], [0.0, 6.0]])).toarray()
    assert weights[0, 0] == pytest.approx(math.log2(3 * 10 / (4 * 3)) * 3 / 4 * 3 / 4)
    assert weights[0, 1] == 0


def test_approximate_neighbors_equal_the_exact_ones_when_nothing_is_pruned():
    rows = normalize_csr_rows_l2(sparse.random_array((40, 60), density=0.05, rng=0, format="csr"))
    exact = (rows @ rows.T).toarray()
    assert find_nearest_neighbors(rows, rows.copy(), 40, 0.3).toarray() == pytest.approx(
        exact * (exact >= 0.3), abs=1e-4
    )


@pytest.mark.parametrize("cluster_count", [0, 1, 7])
def test_committees_find_the_number_of_clusters_and_leave_outliers_unclustered(cluster_count):
    shared = np.repeat(np.eye(cluster_count), 12, axis=0)
    rows = np.hstack(
        [np.vstack([shared, np.zeros((3, cluster_count))]), 0.5 * np.eye(12 * cluster_count + 3)]
    )
    labels = cluster_by_committee(normalize_csr_rows_l2(sparse.csr_array(rows)), ClusteringConfig())
    assert (labels[-3:] == UNCLUSTERED).all()
    assert [len(set(labels[12 * index : 12 * index + 12])) for index in range(cluster_count)] == [
        1
    ] * cluster_count
    assert len(set(labels) - {UNCLUSTERED}) == cluster_count


def test_a_noise_click_does_not_cluster_dissimilar_products():
    clusters = {}
    for node in mine_entities(make_click_rows(SHOP)).tables.nodes:
        if node.cluster:
            product_type = next(word for word in ("Drill", "Hose", "Lamp", "Rake") if word in node.name)
            clusters.setdefault(node.cluster, []).append(product_type)
    assert all(len(set(product_types)) == 1 for product_types in clusters.values())
    assert {product_types[0] for product_types in clusters.values()} >= {"Drill", "Hose"}


def build_similarity_function(log, space):
    vectors = build_feature_vectors(
        log.prepared.corpus, log.prepared.catalog, log.incidence, ClusteringConfig(feature_space=space)
    )
    rows = {node.name: row for row, node in enumerate(log.incidence.entities)}
    products = (vectors @ vectors.T).toarray()
    return lambda first, second: products[rows[first], rows[second]]


def test_click_features_use_the_base_url_unless_it_is_on_the_stop_list():
    countries = (
        "Peru Chile Kenya Ghana Nepal Laos Fiji Malta Cuba Haiti Oman Qatar Togo Mali Iran Iraq Italy Spain"
    )
    countries = [*countries.split(), "Japan", "India", "Egypt", "Norway"]
    rows = [
        {
            "query": country.lower(),
            "url": f"https://{site}/{country}",
            "title": "What you should know before you go",
            "user": user,
        }
        for index, country in enumerate(countries)
        for site in ("everything.example", f"www.guide{index // 2}.example")
        for user in "ab"
    ]
    get_similarity = build_similarity_function(mine_entities(rows), FeatureSpace.CLICK)
    assert get_similarity("Peru", "Chile") == pytest.approx(1)
    assert get_similarity("Peru", "Kenya") == 0


def test_contexts_are_the_words_around_a_name_in_queries():
    queries = ["trip to peru", "trip to nepal", "helen lindqvist songs", "martin thorsen songs"]
    get_similarity = build_similarity_function(
        mine_entities([{"query": q, "user": u} for q in queries for u in "ab"]), FeatureSpace.CONTEXT
    )
    assert get_similarity("Peru", "Nepal") == pytest.approx(1)
    assert get_similarity("Peru", "Helen Lindqvist") == 0
