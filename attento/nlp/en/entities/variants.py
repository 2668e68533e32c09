"""Merging of name variants: "U.S." and "United States", an acronym and its expansion, a surname."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from rapidfuzz.distance import Levenshtein

from attento.nlp.en.countries import COUNTRY_BY_NAME
from attento.nlp.en.frequencies import get_zipf_frequency
from attento.nlp.en.name_words import SHORT_NAMES
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import Name, Names

_Merges = Iterator[tuple[str, str]]
"""Pairs of a variant's key and the canonical key. An empty canonical key drops the variant."""
_FULL_NAMES = {to_name_key(short): full for short, full in (COUNTRY_BY_NAME | SHORT_NAMES).items()}
_GENERATIONAL_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})
_MIN_EXPANSION_DOCUMENTS = 3
_MIN_TRANSLITERATION_LENGTH = 13
_COMMON_SURNAME_ZIPF, _MIN_COMMON_SURNAME_DOCUMENTS = 4.0, 9


def merge_variants(names: Names, min_surname_ratio: float) -> Names:
    merged = dict(names)
    matchers = (
        _match_aliases,
        _match_spellings,
        _match_acronyms,
        _match_middle_initials,
        _match_transliterations,
    )
    for match_variants in (*matchers, partial(_match_surnames, min_ratio=min_surname_ratio)):
        for variant, key in sorted(match_variants(merged)):
            if variant not in merged or variant == key:
                continue
            name = merged.pop(variant)
            if key in _FULL_NAMES and key not in merged:
                merged[key] = Name(Counter([_FULL_NAMES[key]]))
            if key in merged:
                merged[key].add_variant(name)
    return merged


def get_surname(name: Name) -> str:
    """Return "" unless `name` is a person's full name."""
    words = [word for word in name.text.split() if to_name_key(word) not in _GENERATIONAL_SUFFIXES]
    return words[-1] if name.is_person and len(words) > 1 else ""


def _match_aliases(names: Names) -> _Merges:
    for key, name in names.items():
        full_name = _FULL_NAMES.get(key) or SHORT_NAMES.get(name.text.replace(".", ""), "")
        # A country takes its full name even if the log never contains it.
        is_available = full_name and (full_name in COUNTRY_BY_NAME or to_name_key(full_name) in names)
        if is_available and (len(key) > 3 or name.text.isupper()):
            yield key, to_name_key(full_name)


def _match_spellings(names: Names) -> _Merges:
    """Match names such as "U.S. Navy", "US Navy" and "United States Navy"."""
    groups: dict[str, list[str]] = defaultdict(list)
    for key, name in names.items():
        first, _, rest = name.text.replace(".", "").partition(" ")
        expansion = COUNTRY_BY_NAME.get(first) or SHORT_NAMES.get(first) if first.isupper() else None
        spelling = to_name_key(f"{expansion or first} {rest}").replace("isation", "ization")
        groups[spelling.replace(" ", "")].append(key)
    for keys in groups.values():
        canonical = min(keys, key=lambda key: (key not in _FULL_NAMES, -len(names[key].documents), key))
        yield from ((key, canonical) for key in keys)


def _match_acronyms(names: Names) -> _Merges:
    expansions: dict[str, list[str]] = defaultdict(list)
    for key, name in names.items():
        initials = "".join(word[0] for word in name.text.split())
        if len(initials) > 1 and not name.is_person:
            for acronym in {"".join(filter(str.isupper, initials)), initials.upper()}:
                expansions[acronym].append(key)
    for key, name in names.items():
        acronym = name.text.replace(".", "")
        if acronym.isupper() and key not in _FULL_NAMES:
            documents = {full: names[full].documents for full in expansions[acronym]}
            matches = [full for full in documents if documents[full] & name.documents]
            if not matches and len(acronym) > 2:
                matches = [full for full in documents if len(documents[full]) >= _MIN_EXPANSION_DOCUMENTS]
            if len(matches) == 1:
                yield key, matches[0]


def _match_middle_initials(names: Names) -> _Merges:
    for key, name in names.items():
        words = key.split()
        if name.is_person and len(words) == 3 and len(words[1]) == 1 and " ".join(words[::2]) in names:
            yield key, " ".join(words[::2])


def _match_transliterations(names: Names) -> _Merges:
    """Match people whose long names differ by one letter in the middle of a word."""
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key in sorted(names, key=lambda key: (-len(names[key].documents), key)):
        if names[key].is_person and len(key) >= _MIN_TRANSLITERATION_LENGTH:
            group = groups[tuple(word[:2] + word[-1] for word in key.split())]
            if canonical := next((other for other in group if Levenshtein.distance(key, other) == 1), None):
                yield key, canonical
            else:
                group.append(key)


def _match_surnames(names: Names, min_ratio: float) -> _Merges:
    """Drop an ambiguous surname; the full names in a document still resolve it there."""
    people: dict[str, list[str]] = defaultdict(list)
    for key, name in names.items():
        people[to_name_key(get_surname(name))].append(key)
    for key, name in names.items():
        if key not in people or name.is_location or name.text.isupper():
            continue
        counts = {person: len(names[person].documents) for person in people[key]}
        top = min(counts, key=lambda person: (-counts[person], person))
        other_documents = name.documents.difference(*(names[person].documents for person in counts))
        is_surname = name.is_person or len(other_documents) <= 3 * counts[top]
        min_count = _MIN_COMMON_SURNAME_DOCUMENTS if get_zipf_frequency(key) > _COMMON_SURNAME_ZIPF else 2
        is_dominant = counts[top] >= max(min_count, min_ratio * sum(counts.values()))
        roles = {match.hypernym for match in name.hypernym_matches}
        same_role = [p for p in counts if any(match.hypernym in roles for match in names[p].hypernym_matches)]
        if same_role == [top] or (is_dominant and is_surname):
            yield key, top
        elif is_surname or len(counts) > 2:
            yield key, ""
