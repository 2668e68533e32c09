"""Entity typing: whether a name is a person or a location, from its words and its contexts."""

import re
from collections import Counter

from attento.config.entities import EntityConfig
from attento.nlp.en.countries import KNOWN_LOCATIONS
from attento.nlp.en.entities.boundaries import CandidateMentions
from attento.nlp.en.entities.candidates import Candidate
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.en.entities.hypernyms import extract_hypernyms
from attento.nlp.en.entities.words import is_demonym
from attento.nlp.en.name_words import LANDFORMS, LOCATION_HYPERNYMS, ORGANIZATION_WORDS, ROLES
from attento.nlp.rules.entities import Name, Names

_LOCATION_CUE = re.compile(r"\b(?:[Ii]n|near|across|(?:north|south|east|west)(?:ern| of))(?: the)? $")
_LOCATION_HEADS = LANDFORMS | LOCATION_HYPERNYMS


def build_typed_name(mentions: list[Candidate], stats: CaseStatistics, config: EntityConfig) -> Name:
    name = Name(Counter(m.text for m in mentions), {m.passage.document for m in mentions})
    words = name.text.lower().split()
    could_be_store = (len(words) == 1 and len(mentions) > 2) or words[1:-1] == ["&"]
    if could_be_store and all(mention.is_possessive for mention in mentions):
        name.variants, name.forms = [name.text], Counter([f"{name.text}'s"])
    if name.text in KNOWN_LOCATIONS:
        name.is_location = True
    elif ORGANIZATION_WORDS.isdisjoint(words) or words[-1] in LANDFORMS:
        if len(words) > 1 and (words[-1] in _LOCATION_HEADS or words[0] in ("lake", "mount", "gulf", "cape")):
            name.is_location = True
        elif 3 * sum(m.has_person_title or _has_role_cue(m) for m in mentions) >= len(mentions):
            name.is_person = True
        else:
            name.is_location = is_used_as_location(mentions, config) and not name.text.isupper()
            name.is_person = not name.is_location and stats.is_person(words)
    name.hypernym_matches = list(extract_hypernyms(name, mentions))
    name.is_location |= any(match.hypernym[-1] in LOCATION_HYPERNYMS for match in name.hypernym_matches)
    return name


def _has_role_cue(mention: Candidate) -> bool:
    context = mention.passage.text[max(mention.start - 20, 0) : mention.start]
    return context.rstrip(" ").rpartition(" ")[2] in ROLES


def has_location_cue(mention: Candidate) -> bool:
    return bool(_LOCATION_CUE.search(mention.passage.text, max(mention.start - 16, 0), mention.start))


def is_used_as_location(mentions: list[Candidate], config: EntityConfig) -> bool:
    mentions = [mention for mention in mentions if not mention.is_possessive]
    cue_count = sum(m.passage.text[m.start - 4 : m.start] != "the " and has_location_cue(m) for m in mentions)
    return bool(cue_count >= max(config.min_location_ratio * len(mentions) ** 0.8, 1))


def label_address_parts(names: Names, mentions: CandidateMentions, config: EntityConfig) -> None:
    """Label as a location a name that follows a location and a comma, as in an address."""
    starts = {
        (m.passage, m.end + 2)
        for key, name in names.items()
        if name.is_location
        for m in mentions[key]
        if m.passage.text.startswith(", ", m.end) and not m.passage.text.endswith("In ", 0, m.start)
    }
    for key, name in names.items():
        if not name.is_location and not name.is_person and ORGANIZATION_WORDS.isdisjoint(key.split()):
            uses = mentions[key]
            count = sum(
                (m.passage, m.start) in starts and m.passage.text[m.end : m.end + 1] in ",." for m in uses
            )
            min_cue_count = config.min_location_ratio * len(uses)
            name.is_location = count > 0 and count + sum(map(has_location_cue, uses)) >= min_cue_count


def label_people(names: Names, stats: CaseStatistics) -> None:
    """Label as a person a name that one document gives both in full and by its last word."""
    for key, name in names.items():
        *given_names, last = key.split()
        surname = names.get(last) if given_names and not name.is_location else None
        if surname and not surname.is_location and not name.documents.isdisjoint(surname.documents):
            words = name.text.split()
            name.is_person |= all(
                w.istitle() and not (stats.is_word(w.lower()) or is_demonym(w)) for w in words
            )
