"""Classification of words by how often the documents capitalize them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from attento.nlp.en.entities.words import is_dictionary_word
from attento.nlp.en.function_words import STOP_WORDS
from attento.nlp.en.given_names import GIVEN_NAMES

_MID_SENTENCE_WORD = re.compile(r"(?<=[\w,] )[^\W\d_]+")
_MIN_NAME_COUNT = 3


class CaseStatistics:
    """The log's prose replaces the paper's web corpus, with word frequencies as the fallback.

    Every method takes lower-case words.
    """

    def __init__(self, prose: Iterable[str], max_lower_case_ratio: float) -> None:
        self._max_ratio = max_lower_case_ratio
        self._lower_counts: Counter[str] = Counter()
        self.capitalized_counts: Counter[str] = Counter()
        for word, count in Counter(w for text in prose for w in _MID_SENTENCE_WORD.findall(text)).items():
            (self._lower_counts if word.islower() else self.capitalized_counts)[word.lower()] += count
        self.is_common = cache(self._is_common)

    def is_often_lower_case(self, word: str) -> bool:
        lower_count = self._lower_counts[word]
        return lower_count > self._max_ratio * (lower_count + self.capitalized_counts[word])

    def is_word(self, word: str) -> bool:
        """Return whether `word` can be a common word at all, however often it occurs in names."""
        return word in self._lower_counts or (not self.capitalized_counts[word] and is_dictionary_word(word))

    def is_person(self, words: Sequence[str]) -> bool:
        if not (2 <= len(words) <= 3 and words[0] in GIVEN_NAMES):
            return False
        has_common_word = any(self.is_common(word) for word in words[1:] if len(word) > 1)
        return not has_common_word and len(words[-1]) > 1 and (words[-1][0] + words[-1][-1]).isalpha()

    def _is_common(self, word: str) -> bool:
        if word in STOP_WORDS or self.is_often_lower_case(word):
            return True
        if "-" in word:
            return all(map(self.is_common, word.split("-")))
        return self.capitalized_counts[word] < _MIN_NAME_COUNT and is_dictionary_word(word)
