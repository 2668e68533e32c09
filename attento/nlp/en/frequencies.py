"""English word frequencies."""

import math
from functools import cache


@cache
def _load_frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    frequencies: dict[str, float] = get_frequency_dict("en")
    return frequencies


def get_zipf_frequency(word: str) -> float:
    frequency = _load_frequencies().get(word)
    return math.log10(frequency) + 9 if frequency else 0.0
