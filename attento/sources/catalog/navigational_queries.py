"""The queries that identify one catalog item."""

import re
from collections import defaultdict
from dataclasses import dataclass

from attento.config.concepts import ConceptConfig
from attento.nlp.languages import LEXICON
from attento.nlp.terms import Tokens, extract_content_terms, has_digit, strip_articles
from attento.sources.catalog.index import Catalog


@dataclass(frozen=True, slots=True)
class NavigationalQuery:
    item: int
    is_spelling: bool
    """Whether the query is the whole title, and not an abbreviation of it."""


def find_navigational_queries(catalog: Catalog, config: ConceptConfig) -> dict[int, NavigationalQuery]:
    """A query identifies an item if the title accounts for all its words and its clicks agree."""
    items_by_title: dict[Tokens, list[int]] = defaultdict(list)
    for item, words in enumerate(catalog.words):
        items_by_title[strip_articles(words)].append(item)
    matches = {}
    for query in catalog.queries_with_clicks:
        clicked = catalog.get_clicked_items(query)
        words = strip_articles(catalog.normalize_compounds(catalog.get_corrected_tokens(query)))
        if words in items_by_title:
            if candidates := [item for item in items_by_title[words] if item in clicked]:
                item = max(candidates, key=lambda item: (clicked[item], catalog.items[item].clicks, -item))
                matches[query] = NavigationalQuery(item, is_spelling=True)
            continue
        item, user_count = max(clicked.items(), key=lambda entry: (entry[1], -entry[0]))
        terms = extract_content_terms(words)
        if (
            user_count >= max(config.min_user_count, config.min_dominant_ratio * sum(clicked.values()))
            and words
            and words[-1] not in LEXICON.stop_words
            and len(set(words)) == len(words)
            and all(
                _is_abbreviation(term, catalog.term_sequences[item]) for term in terms - catalog.terms[item]
            )
            and (catalog.items[item].profile.has_name_titles or catalog.find_items(terms) <= {item})
        ):
            matches[query] = NavigationalQuery(item, is_spelling=False)
    return matches


def _is_abbreviation(word: str, title: Tokens) -> bool:
    """Accept initials ("mw3"), letters of the first word and a number ("bf3"), or another form of a year."""
    if len(word) > 1 and not word.isdigit():
        if word in "".join(term if has_digit(term) else term[0] for term in title):
            return True
        parts = re.fullmatch(r"([a-z]{2,3})(\d+)", word)
        if parts and parts[2] in title and re.match(".*".join(parts[1]), title[0]):
            return True
    return any(_is_same_year(word, term) for term in title)


def _is_same_year(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return short.isdigit() and len(short) == 2 and long in (f"19{short}", f"20{short}", f"2k{short}")
