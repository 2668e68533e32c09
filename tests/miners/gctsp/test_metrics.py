import pytest

from attento.miners.gctsp.metrics import score_concepts, score_elements, score_events


def test_concepts_ignore_case_and_spaces():
    scores = score_concepts(["Red Kite", "猫的品种", ""], ["redkite", "猫品种", "owls"])
    expected = {
        "exact_match": 1 / 3,
        "exact_match_without_de": 2 / 3,
        "f1": (1 + 6 / 7) / 3,
        "answered": 2 / 3,
    }
    assert scores == pytest.approx(expected)


def test_events_count_words():
    assert score_events(["Bridge opens today"], ["New bridge opens, at last"])["f1"] == pytest.approx(0.5)


def test_elements_are_pooled_over_rows():
    mined = [(["opens"], ["the mayor"], []), (["rain"], [], ["Oslo"])]
    labels = [(["opens"], ["mayor"], ["Oslo"]), ([], [], [])]
    scores = score_elements(mined, labels)
    assert (scores["triggers"], scores["entities"], scores["locations"]) == pytest.approx((2 / 3, 2 / 3, 0))
