from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from attento.numeric import tfidf


@given(st.lists(st.lists(st.lists(st.sampled_from(["oak", "elm", "ash", "北京"]))), max_size=3))
def test_count_matrices_share_a_sorted_vocabulary(collections):
    terms, matrices = tfidf.build_count_matrices(*map(iter, collections))
    assert list(terms) == sorted(
        {word for collection in collections for document in collection for word in document}
    )
    for collection, matrix in zip(collections, matrices, strict=True):
        assert matrix.toarray().tolist() == [
            [Counter(document)[word] for word in terms] for document in collection
        ]
