"""The attributes that distinguish events with similar titles."""

import re
from dataclasses import dataclass

from attento.nlp.languages import LEXICON, detect_language
from attento.nlp.normalization import to_name_key
from attento.nlp.tokenization import split_words

STEM_LENGTH = 5
_MIN_STEM_OVERLAP = 0.65
_NUMBER = re.compile(r"(?<![\w.-])\d+(?:[.,]\d+)*", re.ASCII)


@dataclass(frozen=True, slots=True)
class EventAttributes:
    text: str
    names: frozenset[str]  # Stemmed, so that "Syrian" matches "Syria".
    other_stems: frozenset[str]
    numbers: frozenset[str]
    is_sentence: bool
    is_negated: bool

    @classmethod
    def from_title(cls, title: str) -> "EventAttributes":
        rules, words = detect_language(title).event_rules, split_words(title)
        names = rules.extract_names(title, words)
        return cls(
            to_name_key(title),
            frozenset(name[:STEM_LENGTH] for name in names - LEXICON.stop_words),
            frozenset(word[:STEM_LENGTH] for word in words if word not in names),
            frozenset((*_NUMBER.findall(title), *filter(None, map(rules.number_words.get, words)))),
            title.endswith("."),
            rules.is_negated(title),
        )

    def has_conflict(self, other: "EventAttributes") -> bool:
        """Return whether only one is negated, or each has a number or a name that the other lacks."""
        if self.is_negated != other.is_negated:
            return True
        pairs = (self, other), (other, self)
        names_differ = all(any(name not in second.text for name in first.names) for first, second in pairs)
        # In "Storm hits Fiji" and "Storm hits Tonga", only a name differs.
        min_overlap = _MIN_STEM_OVERLAP * min(len(self.other_stems), len(other.other_stems))
        if len(self.other_stems & other.other_stems) >= min_overlap or self.is_sentence or other.is_sentence:
            return names_differ or bool(self.numbers - other.numbers and other.numbers - self.numbers)
        return names_differ and not any(name in other.text for name in self.names)
