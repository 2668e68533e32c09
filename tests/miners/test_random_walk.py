import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from attento.miners.random_walk import RandomWalker
from attento.numeric.sparse import list_row_columns, select_top_k_per_row
from tests.mining import CONFIG, prepare_test_corpus


def test_a_walk_reaches_related_queries_and_their_titles(tmp_path):
    prepared = prepare_test_corpus(
        tmp_path, {"oak desk": ["A", "B"], "small oak desk": ["B", "C"], "lamp": ["B"], "sofa": ["D"]}
    )
    walker = RandomWalker(prepared.graph, CONFIG)
    cluster = walker.build_cluster(*walker.walk_from_queries([prepared.graph.queries.index("oak desk")]))
    assert cluster.queries == ("oak desk", "small oak desk")
    assert cluster.titles == ("B", "A", "C")


@given(arrays(np.int64, (5, 7), elements=st.integers(0, 4)), st.integers(1, 8))
def test_pruning_equals_sorting_each_row(dense, count):
    expected = [
        sorted(np.flatnonzero(row), key=lambda column: (-row[column], column))[:count] for row in dense
    ]
    assert list_row_columns(select_top_k_per_row(sparse.csr_array(dense), count)) == expected


@given(arrays(np.float32, (3, 60), elements=st.sampled_from([0.0, 0.25, 0.5, 1.0])), st.integers(1, 6))
def test_long_rows_are_pruned_as_a_sort_would(dense, count):
    expected = [sorted(np.flatnonzero(row >= 0.5), key=lambda index: -row[index])[:count] for row in dense]
    assert list_row_columns(select_top_k_per_row(sparse.csr_array(dense), count, 0.5)) == expected
