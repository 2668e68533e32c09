from hypothesis import given
from hypothesis import strategies as st

from attento.runtime.executor import LOCAL_EXECUTOR


@given(st.lists(st.integers()), st.integers(1, 5))
def test_every_item_is_in_one_shard_and_comes_back_in_order(items, size):
    def negate_items(shard):
        assert 0 < len(shard) <= size
        return [-item for item in shard]

    assert list(LOCAL_EXECUTOR.map_items(negate_items, iter(items), size)) == [-item for item in items]
