"""Named entity recognition in Chinese, where part-of-speech tags replace capitalization.

The representation score is then the fraction of a string's occurrences that are tagged as that name, and the
standalone score is the variety of the characters on either side.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum

import rjieba
from ahocorasick_rs import AhoCorasick

from attento.nlp.capitalization import is_distinctive
from attento.nlp.normalization import HAN, to_name_key
from attento.nlp.rules.entities import (
    NO_DOCUMENT,
    EntityRules,
    HypernymMatch,
    Name,
    NameRecognizer,
    Names,
    Query,
)
from attento.nlp.zh import name_words
from attento.nlp.zh.function_words import STOP_WORDS
from attento.nlp.zh.name_words import LOCATION_SUFFIXES, ROLES, SURNAMES

_Occurrences = list[tuple[str, int, int]]
"""Each text that contains a string, with the string's offsets."""
_Type = IntEnum("_Type", "ORGANIZATION TRANSLITERATION LATIN OTHER PERSON LOCATION MEDIA")
"""The order breaks ties."""
_NON_NAME_SUFFIXES = (*sorted(ROLES), "地区")
_DIVISION_SUFFIXES = tuple("省市县")
_MEDIA_TITLE = re.compile(r"《([^《》]{2,12})》")
_HAN_RUN = re.compile(rf"[{HAN}]+")
_ROLE_BEFORE = re.compile(f"(?:{'|'.join(sorted(ROLES))})$")
_MEDIA_TYPE_BEFORE = re.compile(f"(?:{'|'.join(sorted(name_words.MEDIA_HYPERNYMS))})(?=《$)")
_LATIN_WORD = re.compile(r"(?<![A-Za-z\d.])[A-Za-z]{3,}(?![A-Za-z])(?! ?\d(?!\d))")
_MIN_LOW_CONFIDENCE_COUNT = 4
_MAX_PERSON_FREQUENCY = 1e-5
_MAX_NEIGHBOR_RATIO = 0.75


class ChineseEntityRules(EntityRules):
    def load_recognizer_class(self) -> type[NameRecognizer]:
        return ChineseNameRecognizer


class ChineseNameRecognizer(NameRecognizer):
    def extract_page_names(self, queries: Sequence[Query], titles: Sequence[str]) -> Names:
        document_by_text = {passage.text: passage.document for passage in self.pages}
        query_texts = [query.text for query in queries if query.is_publishable]
        document_by_text |= {text: NO_DOCUMENT for text in query_texts if text not in document_by_text}
        type_counts: dict[str, Counter[_Type]] = defaultdict(Counter)
        for text in document_by_text:
            for word, type_ in _generate_candidates(text):
                type_counts[word][type_] += 1
        words = sorted(type_counts)
        uses: dict[str, _Occurrences] = defaultdict(list)
        automaton = AhoCorasick(words)
        for text in document_by_text:
            for index, start, end in automaton.find_matches_as_indexes(text, overlapping=True):
                uses[words[index]].append((text, start, end))

        # Candidates of these low-confidence types count only if people search for them.
        searched = {
            _Type.LATIN: {word for text in query_texts for word, _ in _generate_candidates(text)},
            _Type.OTHER: {rjieba.cut(text)[0] for text in query_texts},
        }
        types = {}
        for word in words:
            label = _select_type(word, type_counts[word], uses[word], self.config.min_representation_score)
            is_frequent = len(uses[word]) >= _MIN_LOW_CONFIDENCE_COUNT
            if label and (label not in searched or (is_frequent and word in searched[label])):
                types[word] = label
        return {
            to_name_key(word): _build_name(word, type_, uses[word], document_by_text)
            for word, type_ in types.items()
            # The tagger joins a person's name to the verb that follows it.
            if type_ is not _Type.PERSON
            or word[:-1] not in types
            or len(uses[word[:-1]]) < 2 * len(uses[word])
        }


def _generate_candidates(text: str) -> Iterator[tuple[str, _Type]]:
    yield from ((title, _Type.MEDIA) for title in _MEDIA_TITLE.findall(text))
    yield from ((word, _Type.LATIN) for word in _LATIN_WORD.findall(text) if is_distinctive(word.lower()))
    for run in _HAN_RUN.findall(text):
        start = 0
        for word, tag in rjieba.tag(run):
            is_proper_noun = len(word) > 1 and tag.startswith(("ns", "nt", "nr", "nz"))
            if is_proper_noun and (type_ := _infer_type(word, tag)):
                yield word, type_
            # The dictionary lacks most people, and the segmenter splits their names anywhere.
            if word[0] in SURNAMES:
                if (len(word) == 1 or tag.startswith(("nr", "ng"))) and start + 3 <= len(run):
                    yield run[start : start + 3], _Type.PERSON
                if len(word) == 2 and tag == "nr":
                    yield word, _Type.PERSON
            start += len(word)


def _infer_type(word: str, tag: str) -> _Type | None:
    """Classify by its characters a `word` that is tagged as a proper noun."""
    is_foreign = 4 * sum(map(name_words.TRANSLITERATION_CHARACTERS.__contains__, word)) >= 3 * len(word)
    foreign_type = _Type.TRANSLITERATION if is_foreign else None
    if word in name_words.KNOWN_LOCATIONS:
        return _Type.LOCATION
    if word.endswith(_NON_NAME_SUFFIXES):
        return None
    if tag == "ns" and len(word) > 2 and word.endswith(_DIVISION_SUFFIXES):
        return _Type.LOCATION
    if not _is_in_dictionary(word):
        return None if word[0] in SURNAMES else foreign_type
    if tag == "ns":
        return _Type.LOCATION if len(word) > 2 or word.endswith(LOCATION_SUFFIXES) else foreign_type
    if tag == "nt":
        return None if len(word) < 4 and word.endswith(name_words.OFFICE_ENDINGS) else _Type.ORGANIZATION
    if word.endswith(LOCATION_SUFFIXES) and word[0] not in SURNAMES and tag == "nr":
        return _Type.LOCATION
    return foreign_type or _Type.OTHER


def _select_type(word: str, counts: Counter[_Type], uses: _Occurrences, min_ratio: float) -> _Type | None:
    """Return None if `word` is not a name."""
    from wordfreq import get_frequency_dict

    if counts[_Type.MEDIA]:
        return _Type.MEDIA if len(uses) > 1 and 4 * counts[_Type.MEDIA] >= len(uses) else None
    type_ = min(counts, key=lambda key: (-counts[key], len(word) == 3 and key is not _Type.PERSON, key))
    if counts[type_] < min_ratio * len(uses) or len(uses) < 2:
        return None
    if type_ in (_Type.LOCATION, _Type.ORGANIZATION, _Type.LATIN):
        return type_
    has_role = any(_ROLE_BEFORE.search(text, max(start - 5, 0), start) for text, start, _ in uses)
    if type_ is _Type.TRANSLITERATION and _is_in_dictionary(word) and (len(word) > 2 or has_role):
        return type_
    if type_ is _Type.PERSON:
        max_frequency = 0 if len(word) == 2 and _is_in_dictionary(word) else _MAX_PERSON_FREQUENCY
        if get_frequency_dict("zh").get(word, 0) > max_frequency or not STOP_WORDS.isdisjoint(word[1:]):
            return None
    # A short string, or one that the segmenter splits, often matches by coincidence.
    min_count = 3 if len(word) == 2 else 5 if len(rjieba.cut(word)) > 1 else 2
    before = Counter(text[start - 1] for text, start, _ in uses if start and text[start - 1].isalpha())
    after = Counter(text[end] for text, _, end in uses if text[end : end + 1].isalpha())
    neighbor_count = max((after if has_role else before | after).values(), default=0)
    return type_ if len(uses) >= min_count and neighbor_count < _MAX_NEIGHBOR_RATIO * len(uses) else None


def _build_name(word: str, type_: _Type, uses: _Occurrences, document_by_text: dict[str, int]) -> Name:
    documents = {document_by_text[text] for text, _, _ in uses} - {NO_DOCUMENT}
    is_person, is_media = type_ in (_Type.PERSON, _Type.TRANSLITERATION), type_ is _Type.MEDIA
    pattern = _MEDIA_TYPE_BEFORE if is_media else _ROLE_BEFORE
    matches = [
        HypernymMatch((match.group(),), "title", text[match.start() : end + is_media])
        for text, start, end in uses
        if (is_person or is_media) and (match := pattern.search(text, max(start - 5, 0), start))
    ]
    return Name(Counter([word]), documents, is_person, type_ is _Type.LOCATION, hypernym_matches=matches)


def _is_in_dictionary(word: str) -> bool:
    """Return False for a word that the segmenter only infers."""
    return bool(rjieba.cut(word, False) == [word])
