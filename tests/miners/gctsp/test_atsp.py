from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attento.miners.gctsp.atsp import MAX_EXACT_NODES, find_shortest_route, order_nodes


@given(st.integers(1, 6), st.integers(0, 10_000))
def test_route_cost_equals_the_brute_force_minimum(count, seed):
    costs = np.random.default_rng(seed).integers(1, 9, (count + 2, count + 2)).astype(float)

    def compute_length(route):
        return sum(costs[step] for step in pairwise([count, *route, count + 1]))

    route = find_shortest_route(costs)
    assert sorted(route) == list(range(count))
    assert compute_length(route) == pytest.approx(min(map(compute_length, permutations(range(count)))))


def test_nodes_from_different_texts_are_ordered():
    texts = [text.split() for text in ("what are the animated films", "hayao miyazaki famous animated works")]
    route = order_nodes(["films", "miyazaki", "animated", "hayao"], texts, [1.0, 1.0])
    assert route == ["hayao", "miyazaki", "animated", "films"]


def test_texts_with_higher_weights_determine_the_order():
    texts = [["shed", "garden"], ["garden", "shed"]]
    assert order_nodes(["shed", "garden"], texts, [1.0, 3.0]) == ["garden", "shed"]
    assert order_nodes(["shed", "garden"], texts, [3.0, 1.0]) == ["shed", "garden"]


def test_too_many_nodes_keep_their_order():
    nodes = [str(number) for number in range(MAX_EXACT_NODES + 1)]
    assert order_nodes(nodes, [nodes[::-1]], [1.0]) == nodes
