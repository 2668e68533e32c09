"""Candidate generation (section 2.1): maximal runs of capitalized words, split between adjacent names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attento.nlp.en import name_words
from attento.nlp.en.countries import COUNTRY_BY_NAME
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.en.entities.words import is_dictionary_word, is_person_title, normalize_word
from attento.nlp.en.function_words import STOP_WORDS
from attento.nlp.en.given_names import GIVEN_NAMES
from attento.nlp.rules.entities import Passage
from attento.nlp.word_lists import parse_word_set

_CAPITAL = f"[{''.join(filter(str.isupper, map(chr, range(0x2000))))}]"
_ABBREVIATION = r"(?:[A-Z]\.)+(?!\w)|(?:St|Dr|Mr|Mrs|Ms|Jr|Sr|Mt|Ft|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Rev|Prof)\."
_SUFFIX = r"(?!(?:led|born|held|run|made|era|wide|like|only|area|type|free|old|on|to|and)\b)[a-z]{1,4}\b"
_WORD = (
    rf"(?:{_ABBREVIATION}|(?:[ae][lr]-|d['’]|[ie])?{_CAPITAL}\w*"
    rf"(?:(?:-e-|[-&])(?:{_CAPITAL}\w*|\d+|{_SUFFIX})|\.(?:\d+|com)\b|['’](?!(?:s|ll|re|ve|d|m)\b)\w+)*)"
)
_PARTICLE = "|".join(sorted(name_words.NAME_PARTICLES))
_CONNECTOR = rf"(?:(?:of|for|and|on)(?: the)?|&|(?:van |von |de )?(?:{_PARTICLE}))"
_POSSESSIVE = r"(?:(?:(?<=People)|(?<=Women)|(?<=Children)|(?<=Year))['’]s)?"
_RUN = re.compile(rf"(?<![\w$.]){_WORD}(?:{_POSSESSIVE} (?:{_CONNECTOR} )?{_WORD})*(?:(?<=Flight) \d+)?")
_SENTENCE_START = re.compile(r"(?:^|[.!?:;|\n\"“‘(—–]|\s['-])\s*$")
_MAX_RUN_LENGTH = 24
_CONNECTORS = parse_word_set("of for and on the")
_TITLES_IN_NAMES = parse_word_set("king queen prince princess pope captain star lady")
NAME_HEADS = name_words.ORGANIZATION_WORDS | name_words.LANDFORMS
_CONNECTING_HEADS = NAME_HEADS | parse_word_set(
    "republic state states kingdom institutes chamber plan community tribunal directorate treaty"
)
_COMPOUND_COUNTRIES = [words for words in map(str.split, COUNTRY_BY_NAME) if _CONNECTORS.intersection(words)]
_DATE_WORDS = name_words.CALENDAR - GIVEN_NAMES - {"may"}


class Candidate(NamedTuple):
    passage: Passage
    start: int
    text: str
    starts_sentence: bool
    has_person_title: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_possessive(self) -> bool:
        return self.passage.text.startswith(("'s", "’s"), self.end)


def generate_candidates(passage: Passage, stats: CaseStatistics) -> Iterator[Candidate]:
    for run in _RUN.finditer(passage.text):
        words = run.group().split(" ")
        if len(words) > _MAX_RUN_LENGTH:
            continue
        starts_sentence = bool(_SENTENCE_START.search(passage.text, max(run.start() - 4, 0), run.start()))
        for first, last, has_title in _split_run(words, starts_sentence, stats):
            start, text = run.start() + sum(map(len, words[:first])) + first, " ".join(words[first:last])
            yield Candidate(passage, start, text, starts_sentence and not first, has_title)


def _split_run(
    words: list[str], starts_sentence: bool, stats: CaseStatistics
) -> Iterator[tuple[int, int, bool]]:
    """Yield the word range of each name, and whether a person's title precedes it."""
    start = 0
    for end in [*_find_separators(words, stats), len(words)]:
        first, last = _trim_span(words, start, end, starts_sentence and not start)
        start = end
        if first >= last:
            continue
        title = next((i for i in reversed(range(first, last)) if _is_title_use(words, i, first, last)), -1)
        if title < 0:
            yield first, last, False
        elif (person := _find_person_start(words, title + 1, last, stats)) < last:
            # In "King Olav" and "Captain Comet" the title is part of the name.
            includes_title = last - person == 1 and normalize_word(words[title]) in _TITLES_IN_NAMES
            yield title if includes_title else person, last, not includes_title


def _is_title_use(words: list[str], index: int, first: int, last: int) -> bool:
    """Return False for the titles in "General Motors", "Prince Edward Island" and "Stephen King"."""
    word = normalize_word(words[index])
    if not is_person_title(word):
        return False
    if index == last - 1:
        return index == first or word not in _TITLES_IN_NAMES
    if words[index + 1] not in _CONNECTORS and normalize_word(words[last - 1]) in _CONNECTING_HEADS:
        return False
    return word not in ("justice", "general", "star", "head") or index != first or last - index > 2


def _find_separators(words: list[str], stats: CaseStatistics) -> Iterator[int]:
    """Yield the indexes of the connectors that are between two names rather than inside one."""
    start = 0
    for index, word in enumerate(words):
        if word not in _CONNECTORS or word == "the":
            continue
        left = list(map(normalize_word, words[start:index]))
        right = words[index + 1 + (words[index + 1] == "the")].lower()
        if any(words[index - c.index(word) :][: len(c)] == c for c in _COMPOUND_COUNTRIES if word in c):
            continue
        is_date = normalize_word(right) in name_words.CALENDAR
        if word == "and":
            # A small log may lack "prevention" in lower case, but "Agency" ends an organization's name.
            is_organization = normalize_word(words[-1]) in name_words.ORGANIZATION_WORDS
            is_inside = (
                words[index + 1] != "the"
                and all(
                    stats.is_word(w) or (is_organization and is_dictionary_word(w)) for w in (left[-1], right)
                )
                and left[-1] not in _CONNECTING_HEADS
                and not (is_person_title(right) or right in name_words.ROLE_QUALIFIERS)
            )
        elif word == "of" and "for" in left and stats.is_word(left[-1]) and stats.is_word(right):
            is_inside = True
        elif is_person_title(left[-1]):
            is_inside = word != "on"
        elif (
            word == "of"
            and len(left) == 1
            and stats.is_often_lower_case(left[0])
            and is_dictionary_word(right)
        ):
            is_inside = not is_date
        else:
            takes_name = word == "of" and (len(left) < 3 or all(map(stats.is_word, left)))
            is_inside = left[-1] in _CONNECTING_HEADS and not is_date and (takes_name or stats.is_word(right))
        if not is_inside:
            start = index + 1
            yield index


def _trim_span(words: list[str], first: int, last: int, starts_sentence: bool) -> tuple[int, int]:
    for word in words[first:last]:
        is_stop_word = word.lower() in STOP_WORDS and (starts_sentence or word == "The")
        if word in ("US", "WHO") or not (is_stop_word or word in _CONNECTORS):
            break
        first += 1
    while first < last and normalize_word(words[last - 1]) in _DATE_WORDS:
        last -= 1
    return first, last


def _find_person_start(words: list[str], index: int, last: int, stats: CaseStatistics) -> int:
    """Find "Ada" in "(Minister) of Health Ada Obi" or "(King) of Spain Ada Obi", else `last`."""
    while (
        index < last - 2
        and words[index] not in _CONNECTORS
        and normalize_word(words[index]) in name_words.GENERIC_WORDS
    ):
        index += 1
    if index == last or words[index] not in _CONNECTORS:
        return last if all(stats.is_often_lower_case(word.lower()) for word in words[index:last]) else index
    index += 1 + (words[index + 1 : index + 2] == ["the"])
    for end in range(last, index, -1):
        if " ".join(words[index:end]) in COUNTRY_BY_NAME:
            return end if last - end > 1 and _CONNECTORS.isdisjoint(words[end:last]) else last
    while index < last - 2 and (stats.is_common(words[index].lower()) or words[index] in _CONNECTORS):
        index += 1
    index = next((start for start in range(index, last - 1) if words[start].lower() in GIVEN_NAMES), index)
    return index if last - index == 2 and words[index].lower() in GIVEN_NAMES else last
