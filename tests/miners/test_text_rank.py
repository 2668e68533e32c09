from attento.miners.cluster import Cluster
from attento.miners.text_rank import run_text_rank


def test_top_ranked_words_keep_their_text_order():
    titles = ("new red stunt kites sale", "big red stunt kites shop", "red stunt kites")
    assert "red stunt kites" in run_text_rank(Cluster(("the red stunt kites",), titles))


def test_an_empty_cluster_has_no_phrase():
    assert run_text_rank(Cluster((), ())) == ""
