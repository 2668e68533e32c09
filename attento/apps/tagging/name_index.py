"""The index of entity and franchise names, with the evidence that each needs from its context."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from typing import Annotated

import numpy as np
from scipy import sparse

from attento.apps.tagging.index_inputs import IndexInputs
from attento.apps.tagging.preprocessing import Passage, extract_content_terms
from attento.apps.tagging.surface_forms import SurfaceForms
from attento.nlp.capitalization import is_dictionary_word
from attento.nlp.languages import LEXICON, detect_language, get_zipf_frequency, pluralize
from attento.nlp.name_matching import NameMatcher
from attento.nlp.normalization import to_name_key
from attento.numeric import tfidf
from attento.numeric.arrays import Array
from attento.ontology.records import Kind, Node

_LOW_FREQUENCY, _HIGH_FREQUENCY = 3.0, 5.2  # On the Zipf scale.
_LONG_NAME_WORDS = 4
_SHARD_SIZE = 50_000


class AmbiguityLevel(IntEnum):
    NONE = 0
    LOW = 1  # Needs a capital where prose requires none, or else context similarity.
    MEDIUM = 2  # Needs context similarity.
    HIGH = 3  # Needs strong context similarity.


@dataclass(frozen=True)
class NameIndex:
    forms: Annotated[SurfaceForms, "forms"]
    ambiguity_levels: Annotated[Array, "doubts"]  # By form. The fields below are by node.
    ids: Annotated[Sequence[str], "ids"]  # By descending weight.
    is_franchise: Annotated[Array, "groups"]
    is_media: Annotated[Array, "works"]
    has_description: Annotated[Array, "told"]
    profiles: Annotated[sparse.csr_array, "profiles"]  # Context terms, without those of the name.


def build_name_index(inputs: IndexInputs) -> NameIndex:
    nodes = [*inputs.list_nodes(Kind.ENTITY), *filter(inputs.is_franchise, inputs.list_nodes(Kind.CONCEPT))]
    nodes.sort(key=lambda node: -node.weight)
    passages, self_rows = inputs.batch.passages, inputs.self_rows
    is_media = [
        (node.id in self_rows or node.kind is Kind.CONCEPT) and inputs.is_media(node) for node in nodes
    ]
    forms = [
        (form, row)
        for row, node in enumerate(nodes)
        for form in dict.fromkeys(_iterate_forms(node, is_media[row] or node.id in self_rows))
    ]
    counts = _count_unrelated_matches([form for form, row in forms if is_media[row]], passages)
    min_count = inputs.config.min_unrelated_matches
    levels = [
        classify_ambiguity(form, is_media[row], form != nodes[row].name, counts[form] >= min_count)
        for form, row in forms
    ]
    has_description = [any(passages[row].text for row in self_rows.get(node.id, ())) for node in nodes]
    return NameIndex(
        forms=SurfaceForms.from_pairs(forms),
        ambiguity_levels=np.array(levels, np.int8),
        ids=[node.id for node in nodes],
        is_franchise=np.array([node.kind is Kind.CONCEPT for node in nodes], bool),
        is_media=np.array(is_media, bool),
        has_description=np.array(has_description, bool),
        profiles=inputs.build_term_profiles(nodes, _SHARD_SIZE, partial(_reweight_terms, inputs)),
    )


def _reweight_terms(inputs: IndexInputs, nodes: list[Node], weights: sparse.csr_array) -> sparse.csr_array:
    """Add the terms of each node's parents to `weights`, and remove those of its name."""
    parents, extract = inputs.graph.get_parents(node.id for node in nodes), cache(extract_content_terms)
    hypernyms = [[term for parent in parents[node.id][:3] for term in extract(parent.name)] for node in nodes]
    weights = weights + 0.3 * inputs.vectorizer.compute_tfidf(hypernyms)
    names = tfidf.count_terms((extract_content_terms(node.name) for node in nodes), inputs.vectorizer.terms)
    return weights - weights.multiply(names > 0)


def classify_ambiguity(
    form: str, is_media: bool = False, is_alias: bool = False, has_unrelated_matches: bool = False
) -> AmbiguityLevel:
    if len(form) > 60:
        return AmbiguityLevel.NONE
    key = to_name_key(form)
    if not detect_language(key).has_spaces:
        is_short = len(key) <= (2 if is_media else 1)
        return AmbiguityLevel.MEDIUM if is_short or has_unrelated_matches else AmbiguityLevel.NONE
    words = key.split()
    content_words = [word for word in words if word not in LEXICON.stop_words]
    if len(content_words) > 1 or len(words) >= _LONG_NAME_WORDS:
        if has_unrelated_matches and len(content_words) < _LONG_NAME_WORDS:
            return AmbiguityLevel.MEDIUM
        is_short_title = is_media and len(words) < _LONG_NAME_WORDS
        is_common = is_short_title and min(map(get_zipf_frequency, words)) > _HIGH_FREQUENCY - 0.5
        return AmbiguityLevel.LOW if is_common else AmbiguityLevel.NONE
    if form.isupper() and len(form) > 1 and not is_media:
        return AmbiguityLevel.LOW if get_zipf_frequency(key) > _HIGH_FREQUENCY else AmbiguityLevel.NONE
    word = content_words[0] if content_words else ""
    if len(word) < 2 or word.isdigit() or word in LEXICON.calendar_words or form in LEXICON.calendar_words:
        return AmbiguityLevel.HIGH
    frequency = get_zipf_frequency(word)
    is_given_name, is_country = word in LEXICON.given_names, form in LEXICON.country_by_name
    if is_media:
        if frequency > _HIGH_FREQUENCY or is_given_name or is_country:
            return AmbiguityLevel.HIGH
        is_common = has_unrelated_matches or frequency > _LOW_FREQUENCY
        return AmbiguityLevel.MEDIUM if is_common else AmbiguityLevel.LOW
    if form in LEXICON.country_by_demonym:
        return AmbiguityLevel.NONE
    if is_dictionary_word(word) or _has_frequent_plural(word):
        return AmbiguityLevel.MEDIUM if is_alias or frequency > _HIGH_FREQUENCY else AmbiguityLevel.LOW
    return AmbiguityLevel.MEDIUM if is_given_name and not is_country else AmbiguityLevel.NONE


def _has_frequent_plural(word: str) -> bool:
    """This identifies a common noun: "apples" and "turkeys" are frequent, and "Spains" is not."""
    plural = pluralize(word)
    return plural != word and get_zipf_frequency(plural) > max(_LOW_FREQUENCY, get_zipf_frequency(word) - 1.0)


def _iterate_forms(node: Node, in_catalog: bool) -> Iterator[str]:
    """A catalog item's lower-case aliases are queries; prose refers to the item by its title."""
    yield node.name
    yield from (alias for alias in node.aliases if not alias.islower() or not (in_catalog or alias.isalpha()))
    if not in_catalog and (country := LEXICON.country_by_name.get(node.name)):
        yield from (demonym for demonym, value in LEXICON.country_by_demonym.items() if value == country)


def _count_unrelated_matches(titles: list[str], passages: list[Passage]) -> Counter[str]:
    """Count the passages that contain each title capitalized, but share no title term with it."""
    titles = sorted({title for title in titles if title.count(" ") < 2 * _LONG_NAME_WORDS})
    counts: Counter[str] = Counter()
    matcher = NameMatcher(titles)
    for passage in passages if titles else ():
        matches = matcher.find_longest(passage.text)
        row_lists = (rows for start, end, rows in matches if not passage.text[start:end].islower())
        for title in {titles[row] for rows in row_lists for row in rows}:
            terms = set(extract_content_terms(title))
            counts[title] += terms.isdisjoint(extract_content_terms(passage.title))
    return counts
