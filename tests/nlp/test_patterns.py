from hypothesis import given
from hypothesis import strategies as st

from attento.miners.concepts.alignment import align_query
from attento.nlp.patterns import bootstrap_patterns, match_patterns
from attento.nlp.terms import join_tokens, tokenize
from tests.mining import CONFIG


def test_seed_patterns_in_both_languages():
    assert join_tokens(match_patterns(tokenize("list of best road bikes"))) == "road bikes"
    assert join_tokens(match_patterns(tokenize("好看的动画电影有哪些"))) == "好看的动画电影"
    assert match_patterns(tokenize("road bikes")) == ()


def test_bootstrapped_pattern_extracts_new_concept():
    concepts = ["road bikes", "rice cookers", "tents"]
    queries = [f"best {concept}" for concept in concepts] + [
        f"{concept} worth buying" for concept in [*concepts, "kayaks"]
    ]
    queries += [f"red {noun}" for noun in [*concepts, "sea", "sox", "wine", "panda", "cross"]]
    patterns = bootstrap_patterns(map(tokenize, queries), CONFIG)
    assert match_patterns(tokenize("kayaks worth buying"), patterns) == ("kayaks",)
    assert match_patterns(tokenize("red panda"), patterns) == ()


def test_alignment_selects_most_frequent_title_span():
    titles = ["Ten quiet electric fans", "Why quiet electric fans cost more", "Quiet fans", "Fans go quiet"]
    assert join_tokens(align_query(tokenize("quiet fan"), map(tokenize, titles))) == "quiet electric fans"
    assert align_query(tokenize("loud fan"), map(tokenize, titles)) == ()


words = st.lists(st.sampled_from("abc"), max_size=7).map(tuple)


@given(words, st.frozensets(st.tuples(words, words).filter(any), max_size=30))
def test_indexed_matching_equals_brute_force(query, patterns):
    def match_brute_force(query):
        matches = [
            (len(query) - len(prefix + suffix), len(prefix), query[len(prefix) : len(query) - len(suffix)])
            for prefix, suffix in patterns
            if len(prefix + suffix) < len(query) and max(len(prefix), len(suffix)) <= 4
            if (query[: len(prefix)], query[len(query) - len(suffix) :]) == (prefix, suffix)
        ]
        return (match_brute_force(min(matches)[2]) or min(matches)[2]) if matches else ()

    assert match_patterns(query, patterns) == match_brute_force(query)
