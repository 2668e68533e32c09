"""Metrics of mined phrases and elements against labels."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from attento.miners.gctsp.labels import ROLES, Elements
from attento.nlp.normalization import HAN

_HAN_OR_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")


def score_concepts(mined: Sequence[str], labels: Sequence[str]) -> dict[str, float]:
    """Return exact match and character F1, ignoring case and spaces. An abstention is an empty phrase."""
    pairs = [["".join(text.lower().split()) for text in pair] for pair in zip(mined, labels, strict=True)]
    return {
        "exact_match": fmean(phrase == label for phrase, label in pairs),
        "exact_match_without_de": fmean(
            phrase.replace("的", "") == label.replace("的", "") for phrase, label in pairs
        ),
        "f1": fmean(_compute_f1(phrase, label) for phrase, label in pairs),
        "answered": fmean(map(bool, mined)),
    }


def score_events(mined: Sequence[str], labels: Sequence[str]) -> dict[str, float]:
    """Return exact match and mean F1 over lowercase words, or over characters in Chinese."""
    pairs = list(zip(map(_split_words, mined), map(_split_words, labels), strict=True))
    return {
        "exact_match": fmean(phrase == label for phrase, label in pairs),
        "f1": fmean(_compute_f1(phrase, label) for phrase, label in pairs),
        "answered": fmean(map(bool, mined)),
    }


def score_elements(mined: Sequence[Elements], labels: Sequence[Elements]) -> dict[str, float]:
    """Return each role's F1 over sets of words, micro-averaged over clusters, and the mean of the three."""
    scores = {
        role: _compute_f1(_pool_words(mined, index), _pool_words(labels, index))
        for index, role in enumerate(ROLES)
    }
    return {"f1": fmean(scores.values()), **scores, "answered": fmean(map(any, mined))}


def _pool_words(rows: Sequence[Elements], role: int) -> list[tuple[int, str]]:
    return [
        (index, word) for index, row in enumerate(rows) for word in set(_split_words(" ".join(row[role])))
    ]


def _split_words(phrase: str) -> list[str]:
    return _HAN_OR_WORD.findall(phrase.lower())


def _compute_f1(predicted: Sequence[object], expected: Sequence[object]) -> float:
    length = len(predicted) + len(expected)
    return 2 * (Counter(predicted) & Counter(expected)).total() / length if length else 1.0
