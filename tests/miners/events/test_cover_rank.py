import pytest

from attento.miners.cluster import Cluster
from attento.miners.events.cover_rank import run_cover_rank


@pytest.mark.parametrize(
    ("queries", "titles", "phrase"),
    [
        (("青州大桥通车",), ("好消息！青州跨海大桥正式通车，市民纷纷前来拍照",), "青州跨海大桥正式通车"),
        (("青州 大桥",), ("青州 大桥 正式 通车 ， 市民 拍照",), "青州大桥正式通车"),
        (("青州市气象局",), ("青州市气象局：明天将迎来暴雨",), "青州市气象局：明天将迎来暴雨"),
        (("ferry strike",), ("Live: ferry crews begin strike - Harbour News",), "ferry crews begin strike"),
        ((), ("Our view today: ferry crews strike", "Why ferry crews strike"), "ferry crews strike"),
        ((), (), ""),
    ],
)
def test_selects_the_subtitle_that_covers_the_query(queries, titles, phrase):
    assert run_cover_rank(Cluster(queries, titles)) == phrase
