"""Franchises: concepts whose members are the media items with one name in their titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from attento.config.concepts import ConceptConfig
from attento.nlp.languages import LEXICON, get_zipf_frequency
from attento.nlp.rules.concepts import compile_patterns, get_concept_lexicon
from attento.nlp.terms import Tokens, extract_content_terms, has_digit, to_term, tokenize
from attento.sources.catalog.index import Catalog
from attento.sources.concepts import Concept
from attento.sources.profile import SourceProfile

_SEASON = re.compile(r" '?(?:20|2K)?([012]\d)(?=$|:| [-–])")
_SUBTITLE = re.compile(r": |：| [-–] |[!?] (?=\S)")
_PROPER_NAME = re.compile(r"(?<=[a-z,;] )[A-Z][a-z]{2,}")
_MAX_NAME_ZIPF_FREQUENCY = 3.7
_MAX_NAME_DOCUMENT_RATIO = 0.004
_MIN_PRODUCT_LINE_SIZE = 3
_MAX_SINGLE_SEQUEL_NUMBER = 4


@dataclass
class _Candidate:
    """The items whose titles start with one name, by the marker that follows the name."""

    surface_forms: Counter[str] = field(default_factory=Counter)
    sequels: set[int] = field(default_factory=set)
    subtitled: set[int] = field(default_factory=set)
    companions: set[int] = field(default_factory=set)
    seasons: dict[int, int] = field(default_factory=dict)


def find_franchises(
    catalog: Catalog, items: list[int], profile: SourceProfile, config: ConceptConfig
) -> list[Concept]:
    candidates = _collect_marked_candidates(catalog, items)
    for key, name, line in _find_product_lines(catalog, config):
        candidates[key].surface_forms[name] += 1
        candidates[key].subtitled.update(line)
    text_names = _extract_rare_names(catalog, items)
    franchises: dict[tuple[int, ...], Concept] = {}
    for key, candidate in sorted(candidates.items(), key=lambda entry: (len(entry[0]), entry[0])):
        members = tuple(sorted(_select_members(catalog, key, candidate, text_names)))
        if len({catalog.term_sequences[item] for item in members}) >= config.min_member_count:
            title = min(candidate.surface_forms, key=lambda form: (-candidate.surface_forms[form], form))
            franchises.setdefault(members, Concept(key, profile, {}, title, members))
    return list(franchises.values())


def compute_franchise_key(catalog: Catalog, words: Tokens) -> Tokens:
    """Return the terms of a name, without a leading article."""
    terms = tuple(map(to_term, catalog.normalize_compounds(words)))
    return terms[1:] if len(terms) > 1 and terms[0] in LEXICON.articles else terms


def _compute_item_key(catalog: Catalog, item: int) -> Tokens:
    return compute_franchise_key(catalog, catalog.items[item].tokens)


def _collect_marked_candidates(catalog: Catalog, items: list[int]) -> dict[Tokens, _Candidate]:
    lexicon = get_concept_lexicon()
    sequel, companion = map(compile_patterns, (lexicon.sequel_patterns, lexicon.companion_patterns))
    candidates: dict[Tokens, _Candidate] = defaultdict(_Candidate)
    titles = {catalog.items[item].name for item in items}
    for item in items:
        title = catalog.items[item].name
        for marker in (sequel, _SEASON, _SUBTITLE, companion):
            for match in marker.finditer(title):
                name = title[: match.start()].rstrip(" :,-–")
                # In "Silly Season 2", "Season" is part of the name if "Silly Season" is a title.
                if marker is sequel and (prefix := title[: match.end()].rpartition(" ")[0]) in titles:
                    name = prefix
                key = compute_franchise_key(catalog, tokenize(name))
                if not extract_content_terms(key) or (len(key) > 1 and key[-1].isdigit()):
                    continue
                if key[-1] in lexicon.installment_words and name not in titles:
                    continue
                candidate = candidates[key]
                candidate.surface_forms[name] += 1
                if marker is _SEASON:
                    candidate.seasons[item] = int(match[1])
                elif marker is sequel:
                    candidate.sequels.add(item)
                else:
                    (candidate.companions if marker is companion else candidate.subtitled).add(item)
    return candidates


def _find_product_lines(catalog: Catalog, config: ConceptConfig) -> Iterator[tuple[Tokens, str, list[int]]]:
    """Yield the key, name and items of each title prefix that users search for, which needs no marker."""
    for query in catalog.queries_with_clicks:
        if len(clicked := catalog.get_clicked_items(query)) < _MIN_PRODUCT_LINE_SIZE:
            continue
        key = compute_franchise_key(catalog, catalog.graph.query_tokens[query])
        if not key or key[-1] in LEXICON.stop_words or has_digit(key[-1]) or not _is_distinctive(key):
            continue
        media_items = (item for item in sorted(clicked) if catalog.items[item].profile.has_name_titles)
        line = [item for item in media_items if _compute_item_key(catalog, item)[: len(key)] == key]
        next_words = Counter(_compute_item_key(catalog, item)[len(key) :][:1] for item in line)
        if (
            len(line) >= _MIN_PRODUCT_LINE_SIZE
            and max(next_words.values()) <= config.min_dominant_ratio * len(line)
            and sum(clicked[item] for item in line) >= config.min_dominant_ratio * sum(clicked.values())
        ):
            words = catalog.items[line[0]].name.split()
            for name in (" ".join(words[: end + 1]).rstrip(":,") for end in range(len(words))):
                if compute_franchise_key(catalog, tokenize(name)) == key:
                    yield key, name, line
                    break


def _select_members(
    catalog: Catalog, key: Tokens, candidate: _Candidate, text_names: dict[int, set[str]]
) -> set[int]:
    titles, is_distinctive = catalog.term_sequences, _is_distinctive(key)
    is_annual = any(later - earlier == 1 for earlier, later in pairwise(sorted(candidate.seasons.values())))
    certain = candidate.sequels | (set(candidate.seasons) if is_annual else set())
    companions = candidate.companions if len({titles[item] for item in candidate.companions}) > 2 else set()
    marked = certain | candidate.subtitled | companions
    if not marked or (not is_distinctive and _is_coincidence(catalog, key, marked, candidate)):
        return set()
    offsets = {
        item: offset
        for item in catalog.find_items(key)
        if catalog.items[item].profile.has_name_titles
        and (offset := catalog.find_ngram(key, item)) is not None
    }
    exact = {item for item in offsets if _compute_item_key(catalog, item) == key}
    if certain and len(exact) == 1:
        certain |= exact
    # After a stop word such as "of" or "the", the name is part of another phrase.
    textless = {
        item
        for item, offset in offsets.items()
        if not catalog.items[item].text and (offset < 2 or titles[item][offset - 1] not in LEXICON.stop_words)
    }
    if _is_multiword(key):
        certain |= marked | exact | (set(offsets) if _has_rare_word(key) else textless)
    else:
        prefixed = {item for item in offsets if _compute_item_key(catalog, item)[:1] == key}
        if candidate.sequels or len(marked | exact) > 1:
            certain |= (prefixed if is_distinctive else marked | exact) & textless
        # A text that uses the word as a proper name is about that character.
        mentioning = {item for item in offsets if key[0] in text_names[item]}
        if is_distinctive and len(mentioning & (marked | exact)) > 1:
            certain |= mentioning | (marked & prefixed)
    # The texts disambiguate homonyms: installments have character and location names in common.
    core = certain | marked | exact
    name_counts = Counter(name for item in core for name in text_names[item] - set(key))
    linked = set()
    for item, offset in offsets.items():
        is_ambiguous = offset > 0 and not (is_distinctive or item in core or key[0] in text_names[item])
        if sum(name_counts[name] > (item in core) for name in text_names[item]) > is_ambiguous:
            linked.add(item)
    return certain | linked if certain or linked & core else set()


def _is_coincidence(catalog: Catalog, key: Tokens, marked: set[int], candidate: _Candidate) -> bool:
    """A high-frequency word is no franchise if only "and the" follows it, or only one high number."""
    suffixes = {_compute_item_key(catalog, item)[len(key) :] for item in marked}
    suffix = "".join(min(suffixes)) if len(suffixes) == 1 and not candidate.seasons else ""
    return marked <= candidate.companions or (suffix.isdecimal() and int(suffix) > _MAX_SINGLE_SEQUEL_NUMBER)


def _is_multiword(key: Tokens) -> bool:
    return len(extract_content_terms(key)) > 1 or len(key) > 2


def _has_rare_word(key: Tokens) -> bool:
    """Such a word is a proper name at any position in a title."""
    return min(map(get_zipf_frequency, key)) < _MAX_NAME_ZIPF_FREQUENCY


def _is_distinctive(key: Tokens) -> bool:
    return _is_multiword(key) or _has_rare_word(key)


def _extract_rare_names(catalog: Catalog, items: list[int]) -> dict[int, set[str]]:
    matches = {item: _PROPER_NAME.findall(catalog.items[item].text) for item in items}
    names = {item: {to_term(name.lower()) for name in matches[item]} for item in items}
    counts = Counter(name for item in items for name in names[item])
    max_count = max(_MAX_NAME_DOCUMENT_RATIO * len(items), 10)
    return {item: {name for name in names[item] if counts[name] <= max_count} for item in items}
