"""Brands: prefixes of product titles that seldom occur elsewhere in a title and that people search for."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from attento.config.entities import EntityConfig
from attento.nlp.capitalization import is_demonym, is_dictionary_word
from attento.nlp.name_matching import NameMatcher
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import Name, Names
from attento.sources.catalog.index import Catalog

_Titles = dict[int, list[str]]
"""The first words of each item's title."""
_MAX_BRAND_LENGTH = 4
_MIN_EXTENSION_RATIO = 0.85
_MIN_COMMON_WORD_EXTENSION_RATIO = 0.6


def extract_brands(catalog: Catalog, config: EntityConfig) -> Names:
    groups: dict[str, _Titles] = defaultdict(dict)
    for index, item in enumerate(catalog.items):
        if item.profile.has_descriptive_titles and len(words := item.name.split()) > 1:
            groups[words[0].lower()][index] = words[: _MAX_BRAND_LENGTH + 1]
    brands = [brand for titles in groups.values() for brand in _find_brands(titles, 1, catalog, config)]
    matcher = NameMatcher([text for text, _ in brands])
    names: Names = {}
    for query, text in enumerate(catalog.graph.queries):
        for match in matcher.find_longest(text) if catalog.graph.is_publishable[query] else ():
            brand, items = brands[match.names[0]]
            key = to_name_key(brand)
            if key not in names and not items.isdisjoint(catalog.get_clicked_items(query)):
                documents = {document for item in items for document in catalog.items[item].documents}
                names[key] = Name(Counter([brand]), documents)
    return names


def _find_brands(
    titles: _Titles, length: int, catalog: Catalog, config: EntityConfig
) -> Iterator[tuple[str, set[int]]]:
    """`titles` share their first `length` words, which are a brand, or a prefix of one or of several."""
    if len(titles) < config.min_brand_titles or length > _MAX_BRAND_LENGTH:
        return
    forms = Counter(" ".join(words[:length]) for words in titles.values())
    text = min(forms, key=lambda form: (-forms[form], form))
    if not text[0].isalnum() or (text.split()[-1][0].isdigit() and not text[:2].isalnum()) or text.isdigit():
        return
    branches: dict[str, _Titles] = defaultdict(dict)
    for item, words in titles.items():
        if len(words) > length:
            branches[words[length].lower()][item] = words
    terms = catalog.term_sequences[next(iter(titles))][: len(to_name_key(text).split())]
    count = catalog.bigram_counts[terms[0], terms[1]] if len(terms) == 2 else len(catalog.find_items(terms))
    is_prefix = len(titles) >= config.min_brand_prefix_ratio * count
    is_common = length == 1 and (is_dictionary_word(text.lower()) or is_demonym(text))
    word = max(branches, key=lambda word: (len(branches[word]), word), default="")
    branch = branches.get(word, {})
    if word[:1].isalpha() or word in ("&", "+"):
        # A word that nearly always follows is part of the brand, unless it is the product type.
        is_frequent = len(catalog.postings.get(word, ())) > 30 * len(branch)
        is_type = is_frequent or catalog.compute_head_ratio(word) > 0.3
        min_ratio = _MIN_COMMON_WORD_EXTENSION_RATIO if is_common else _MIN_EXTENSION_RATIO
        extends = len(branch) >= min_ratio * len(titles) and (is_common or not is_prefix or not is_type)
        if extends and (longer_brands := list(_find_brands(branch, length + 1, catalog, config))):
            yield from longer_brands
            return
    # "American" starts several brands and is not one; "Liberty" is followed by many product types.
    is_varied = len(branches) >= config.min_brand_titles and 2 * len(branch) < len(titles)
    if is_prefix and text[-1] not in "&+," and (is_varied or not is_common):
        yield text, set(titles)
    elif length == 1:
        for word in sorted(branches):
            yield from _find_brands(branches[word], 2, catalog, config) if word[0].isalpha() else ()
