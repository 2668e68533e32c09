"""The people, characters and locations in queries for the items of a media catalog."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from attento.corpus.shared_phrases import SharedPhrases
from attento.nlp.capitalization import is_distinctive
from attento.nlp.languages import get_default_language, get_zipf_frequency
from attento.nlp.name_matching import NameMatcher
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import Name, NameRecognizer, Names
from attento.nlp.terms import Tokens, extract_content_terms, strip_articles, to_term, tokenize
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.navigational_queries import NavigationalQuery

_TITLE_SEPARATOR = re.compile(r"\s[-–—]\s|:")
_MIN_SURNAME_ZIPF = 1.5
_MAX_RARE_ZIPF = 3.0


def extract_media_names(
    catalog: Catalog,
    navigational_queries: Mapping[int, NavigationalQuery],
    recognizers: Sequence[NameRecognizer],
) -> Names:
    """A name requires a query with a click on a related item, and must be in publishable text."""
    graph = catalog.graph
    media = {index: item for index, item in enumerate(catalog.items) if item.profile.has_name_titles}
    clicks = {
        q: items
        for q in range(len(graph.queries))
        if (items := [i for i in catalog.get_clicked_items(q) if i in media])
    }
    documents = {d for items in clicks.values() for item in items for d in media[item].documents}
    candidates: Names = {}
    for recognizer in recognizers:
        candidates |= recognizer.extract_description_names(documents)
    names = dict(_extract_people(catalog, clicks, recognizers))
    clicks = {q: clicks[q] for q in clicks if q not in navigational_queries}
    names |= _select_searched_names(catalog, clicks, candidates)
    parts = (part for item in media.values() for part in (item.name, *_TITLE_SEPARATOR.split(item.name)))
    titles = {strip_articles(tokenize(part)) for part in parts}
    return {
        key: name
        for key, name in names.items()
        if strip_articles(tuple(key.split())) not in titles
        and all(recognizer.is_valid_media_name(key, names) for recognizer in recognizers)
    }


def _select_searched_names(
    catalog: Catalog, clicks: dict[int, list[int]], candidates: Names
) -> Iterator[tuple[str, Name]]:
    """Yield the `candidates` that are both in a query and in the description of an item clicked for it."""
    # A single word is usually a character's given name or surname, which many others have.
    keys = [
        key
        for key, name in candidates.items()
        if " " in key
        or (is_distinctive(key) and (len(name.documents) > 1 or get_zipf_frequency(key) < _MAX_RARE_ZIPF))
    ]
    matcher = NameMatcher([candidates[key].text for key in keys])
    for query, items in clicks.items():
        for key in (keys[match.names[0]] for match in matcher.find_longest(catalog.graph.queries[query])):
            name = candidates[key]
            related = (item for item in items if not name.documents.isdisjoint(catalog.items[item].documents))
            # Capitalized words in a description may be only the item's title, or a part of it.
            if any(not catalog.terms[item].issuperset(map(to_term, key.split())) for item in related):
                yield key, name


def _extract_people(
    catalog: Catalog, clicks: dict[int, list[int]], recognizers: Sequence[NameRecognizer]
) -> Iterator[tuple[str, Name]]:
    """Yield the person names that remain of queries once the clicked title is removed."""
    documents: dict[Tokens, set[int]] = defaultdict(set)
    queries: dict[Tokens, list[int]] = defaultdict(list)
    for query, items in clicks.items():
        tokens = catalog.graph.query_tokens[query]
        terms = extract_content_terms(tokens)
        # Select the titles with the most query terms, and of those the shortest.
        scores = {i: (len(terms & catalog.terms[i]), -len(catalog.term_sequences[i])) for i in items}
        max_score = max(scores.values())
        for item in (item for item in items if scores[item] == max_score):
            for words in _subtract_title(tokens, catalog.terms[item]):
                documents[words].update(catalog.items[item].documents)
                queries[words].append(query)
    graph, shared_phrases = catalog.graph, SharedPhrases(catalog.graph)
    for words in sorted(queries):
        key = " ".join(words)
        if (
            (text := next(filter(None, (r.format_person_name(words) for r in recognizers)), ""))
            and get_zipf_frequency(words[-1]) >= _MIN_SURNAME_ZIPF
            and to_term(words[-1]).isalpha()
            and (len(words) <= 2 or len(words[1]) == 1 or words[:2] not in documents)
            and to_name_key(key) == key
            and (
                any(graph.is_publishable[query] for query in queries[words])
                or shared_phrases.is_shared(map(to_term, words))
            )
        ):
            yield key, Name(Counter([text]), documents[words], is_person=True)


def _subtract_title(query: Tokens, title: frozenset[str]) -> list[Tokens]:
    """Return the runs of words in `query` that `title` lacks, or none if they share no content word."""
    stop_words = get_default_language().lexicon.stop_words
    if not any(to_term(word) in title and word not in stop_words for word in query):
        return []
    runs = groupby(query, lambda w: to_term(w) not in title and w not in stop_words and w.isalpha())
    return [tuple(run) for is_outside_title, run in runs if is_outside_title]
