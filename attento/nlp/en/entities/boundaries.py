"""Correction of candidate boundaries from the counts of candidates in all the prose."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from attento.nlp.en import name_words
from attento.nlp.en.countries import COUNTRY_BY_NAME, KNOWN_LOCATIONS
from attento.nlp.en.entities.candidates import Candidate, generate_candidates
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.en.entities.words import is_demonym
from attento.nlp.en.given_names import GIVEN_NAMES
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import Passage

CandidateMentions = dict[str, list[Candidate]]
"""Keyed by `to_name_key`."""
NON_NAME_WORDS = name_words.CALENDAR.union(
    name_words.COMMON_NOUN_ABBREVIATIONS, name_words.GENERIC_WORDS, name_words.LANDFORMS
)


def collect_candidate_mentions(prose: Sequence[Passage], stats: CaseStatistics) -> CandidateMentions:
    candidates = [candidate for passage in prose for candidate in generate_candidates(passage, stats)]
    counts = Counter(candidate.text for candidate in candidates if not candidate.starts_sentence)
    mentions: CandidateMentions = defaultdict(list)
    for candidate in candidates:
        while prefix_length := _measure_prefix(candidate, counts, stats):
            candidate = _remove_prefix(candidate, prefix_length)
        for part in _split_adjacent_names(candidate, counts, stats):
            mentions[to_name_key(part.text)].append(part)
    return mentions


def _remove_prefix(candidate: Candidate, length: int) -> Candidate:
    start, text = candidate.start + length, candidate.text[length:]
    return candidate._replace(start=start, text=text, starts_sentence=False)


def _split_adjacent_names(
    candidate: Candidate, counts: Counter[str], stats: CaseStatistics
) -> list[Candidate]:
    """Split off the last word if both parts are more frequent alone than together."""
    prefix, _, last = candidate.text.rpartition(" ")
    if (
        min(counts[prefix], counts[last]) <= max(counts[candidate.text], 2)
        or candidate.has_person_title
        or candidate.text in KNOWN_LOCATIONS
        or any(stats.is_word(part.lower()) for part in (prefix, last))
        or prefix.lower() in GIVEN_NAMES
    ):
        return [candidate]
    return [candidate._replace(text=prefix), _remove_prefix(candidate, len(prefix) + 1)]


def _measure_prefix(candidate: Candidate, counts: Counter[str], stats: CaseStatistics) -> int:
    """Return the length of what precedes the name: a sentence's first word, a nationality, a party."""
    text, words = candidate.text, candidate.text.split(" ")
    if candidate.has_person_title or text.startswith(tuple(name_words.NAMING_OPENERS)):
        return 0
    if text in KNOWN_LOCATIONS or is_demonym(text):
        return 0
    for index in range(1, len(words)):
        prefix, rest = " ".join(words[:index]), " ".join(words[index:])
        if not rest[0].isupper():
            continue
        lowered = rest.lower().split()
        is_nationality = is_demonym(prefix) or prefix in COUNTRY_BY_NAME
        is_first_word = index == 1 and candidate.starts_sentence and stats.is_common(prefix.lower())
        if is_first_word and not counts[text] and (counts[rest] or not all(map(stats.is_common, lowered))):
            return len(prefix) + 1
        is_person = words[0].lower() not in GIVEN_NAMES and counts[text] < 2 and stats.is_person(lowered)
        describes_person = is_person and (index > 1 or is_nationality or counts[prefix] or counts[rest])
        has_name_head = lowered[-1] not in NON_NAME_WORDS and not stats.is_often_lower_case(lowered[-1])
        describes_origin = is_nationality and (
            (len(lowered) > 1 and not any(map(stats.is_word, lowered)) and counts[text] < 2)
            or (counts[rest] >= max(counts[text], 1) and has_name_head)
        )
        if describes_person or describes_origin:
            return len(prefix) + 1
    return 0
