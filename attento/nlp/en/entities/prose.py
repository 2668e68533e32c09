"""The names in documents, filtered by the representation and standalone scores (section 2.1)."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attento.config.entities import EntityConfig
from attento.nlp.capitalization import has_informative_case
from attento.nlp.en.countries import KNOWN_LOCATIONS
from attento.nlp.en.entities import entity_types
from attento.nlp.en.entities.boundaries import NON_NAME_WORDS, CandidateMentions, collect_candidate_mentions
from attento.nlp.en.entities.candidates import Candidate
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.en.entities.words import is_demonym, is_dictionary_word, is_person_title
from attento.nlp.en.given_names import GIVEN_NAMES
from attento.nlp.en.inflection import is_plural
from attento.nlp.en.name_words import LOCATION_HYPERNYMS, NAME_PARTICLES, SHORT_NAMES
from attento.nlp.name_matching import NameMatcher
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import Name, Names, Passage
from attento.nlp.word_lists import parse_word_set

_PHRASE_END = re.compile(
    r"$|[,.;:)'’]| (?:after|and|are|as|at|by|for|from|has|have|in|is|of|on|to|was|with)\b"
)
_CONTINUATION = re.compile(r" (?:\d|(?:minister|ministry|secretary|department|leader)\b)")
_GROUP_SUFFIX = re.compile(r"(?:ans|ists|ites|is|Kongers|landers|Yorkers|[A-Z]s)$")
_ADJECTIVE_SUFFIX = re.compile(r"(?:an|ese|ish|i|ic|ist|ite|al)$")
_WORD_PAIR = re.compile(r"(?<![\w'’-])(?=([A-Z][a-z]+) ([A-Z](?:['’][A-Z])?[^\W\d_]+)(?![\w-]))")
_NON_FINAL_WORDS = parse_word_set(
    "central counties districts eastern federal islander national naval northern provinces regional regions "
    "southern states western"
)


def extract_prose_names(passages: Sequence[Passage], stats: CaseStatistics, config: EntityConfig) -> Names:
    prose = [passage for passage in passages if has_informative_case(passage.text)]
    mentions = collect_candidate_mentions(prose, stats)
    mentions = {key: uses for key, uses in mentions.items() if _is_plausible_name(uses, stats, config)}
    names = {
        key: entity_types.build_typed_name(mentions[key], stats, config)
        for key, representation, standalone in _score_candidates(mentions, prose)
        if mentions[key][0].text in KNOWN_LOCATIONS
        or (representation >= config.min_representation_score and standalone >= config.min_standalone_score)
    }
    entity_types.label_address_parts(names, mentions, config)
    entity_types.label_people(names, stats)
    names = {key: name for key, name in names.items() if _has_supporting_evidence(name)}
    for passage in (passage for passage in passages if not has_informative_case(passage.text)):
        # In Title Case only a given name marks the start of a name.
        for given_name, surname in _WORD_PAIR.findall(passage.text):
            if given_name != "Will" and stats.is_person([given_name.lower(), surname.lower()]):
                name = names.setdefault(to_name_key(f"{given_name} {surname}"), Name(is_person=True))
                name.forms[f"{given_name} {surname}"] += 1
                name.documents.add(passage.document)
    return names


def _has_supporting_evidence(name: Name) -> bool:
    """One capitalized word in one document is insufficient, unless its context gives its type."""
    return " " in name.text or len(name.documents) > 1 or name.is_location or bool(name.hypernym_matches)


def _is_plausible_name(mentions: list[Candidate], stats: CaseStatistics, config: EntityConfig) -> bool:
    text, count = mentions[0].text, len(mentions)
    words = text.lower().split()
    first, last = words[0], words[-1]
    if text in KNOWN_LOCATIONS or text in SHORT_NAMES.values():
        return True
    if len(words) > config.max_name_length or len(to_name_key(text)) < 2 or is_demonym(text):
        return False
    if all(word in NON_NAME_WORDS or word in LOCATION_HYPERNYMS for word in words):
        return False
    occurs_mid_sentence = not all(mention.starts_sentence for mention in mentions)
    if len(words) > 1:
        is_rejected = (
            last in _NON_FINAL_WORDS
            or (count < 3 and _GROUP_SUFFIX.search(text) and is_plural(last) and first not in GIVEN_NAMES)
            or (text.isupper() and any(map(is_dictionary_word, words)))
            or (stats.is_word(last) and all(_CONTINUATION.match(m.passage.text, m.end) for m in mentions))
            or is_demonym(text.rpartition(" ")[2])
            or len(last.rstrip(".")) < 2 - text.endswith((" V", " X"))
        )
        return not is_rejected and (occurs_mid_sentence or not stats.is_common(first) or count > 1)
    if first in GIVEN_NAMES and not entity_types.is_used_as_location(mentions, config):
        return False
    if is_person_title(first) or first in NAME_PARTICLES or any(map(is_demonym, text.split("-"))):
        return False
    if text.isupper():
        return count > 1 and not (len(first) > 4 and is_dictionary_word(first)) and "-" not in first[:2]
    if not occurs_mid_sentence or _is_unlisted_demonym(mentions):
        return False
    return count > 2 or not (is_dictionary_word(first) or stats.is_often_lower_case(first) or len(first) < 4)


def _is_unlisted_demonym(mentions: list[Candidate]) -> bool:
    """Return True for a word with a demonym's suffix that is not used as a location or at a phrase's end."""
    text = mentions[0].text
    if _GROUP_SUFFIX.search(text):
        return is_plural(text.lower()) and not any(map(entity_types.has_location_cue, mentions))
    final_count = sum(bool(_PHRASE_END.match(mention.passage.text, mention.end)) for mention in mentions)
    return bool(_ADJECTIVE_SUFFIX.search(text)) and 10 * final_count < len(mentions)


def _score_candidates(
    mentions: CandidateMentions, prose: list[Passage]
) -> Iterator[tuple[str, float, float]]:
    """Yield each key with its representation score and its standalone score in `prose`."""
    texts = [uses[0].text for uses in mentions.values()]
    matcher = NameMatcher(texts)
    counts: Counter[int] = Counter()
    capitalized_counts: Counter[int] = Counter()
    for passage in prose:
        for start, end, (index, *_) in matcher.find_all(passage.text):
            form = passage.text[start:end]
            if form.isupper() or not texts[index].isupper():  # "aids" does not count against "AIDS".
                counts[index] += 1
                capitalized_counts[index] += not form.rpartition(" ")[2].islower() or form == texts[index]
    for index, (key, uses) in enumerate(mentions.items()):
        # The exponent accepts a name that often occurs alone, however many longer names contain it.
        standalone = len(uses) ** 1.5 / max(capitalized_counts[index], 1)
        yield key, capitalized_counts[index] / max(counts[index], 1), standalone
