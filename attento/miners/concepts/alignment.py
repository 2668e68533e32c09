"""Concept extraction by query-title alignment (GIANT 3.1): titles often restate a query in more detail."""

from collections import Counter
from collections.abc import Iterable

from attento.nlp.languages import LEXICON
from attento.nlp.terms import Tokens, to_term

_MAX_INSERTIONS = 3


def align_query(query: Tokens, titles: Iterable[Tokens]) -> Tokens:
    """Return the most frequent title span that contains the content words of `query` in order, or ()."""
    terms = [to_term(token) for token in query if token not in LEXICON.stop_words]
    spans = Counter(span for title in titles if terms and (span := _find_shortest_span(terms, title)))
    return min(spans, key=lambda span: (-spans[span], len(span)), default=())


def _find_shortest_span(query_terms: list[str], title: Tokens) -> Tokens:
    terms = list(map(to_term, title))
    if query_terms[-1] not in terms:
        return ()
    spans = []
    for start in (index for index, term in enumerate(terms) if term == query_terms[0]):
        match_count = 0
        for end in range(start, min(len(terms), start + len(query_terms) + _MAX_INSERTIONS)):
            match_count += terms[end] == query_terms[match_count]
            if match_count == len(query_terms):
                spans.append(title[start : end + 1])
                break
    return min(spans, key=len, default=())
