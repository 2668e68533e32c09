"""The terms of each logged query that may enter the rewriting index."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from attento.corpus.click_graph import ClickGraph
from attento.corpus.shared_phrases import SharedPhrases
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import to_term
from attento.numeric.tfidf import add_bigrams

_MIN_COMMON_TERM_DOCUMENTS = 10


class QueryTermSelector:
    """An indexed term retrieves the clicks of its query.

    A rare term of one person's query is therefore indexed only if every clicked document contains it, and
    would be retrieved by it anyway.
    """

    def __init__(
        self, graph: ClickGraph, title_terms: Sequence[Sequence[str]], text_terms: Sequence[Sequence[str]]
    ) -> None:
        self._graph, self._title_terms, self._text_terms = graph, title_terms, text_terms
        document_terms = ({*title, *text} for title, text in zip(title_terms, text_terms, strict=True))
        counts = Counter(chain.from_iterable(document_terms))
        self._common_terms = {term for term, count in counts.items() if count >= _MIN_COMMON_TERM_DOCUMENTS}
        self._common_terms |= SharedPhrases(graph).find_ngrams()

    def select_terms(self, query: int) -> list[str]:
        """Return the terms and bigrams to index for `query`."""
        graph, common_terms = self._graph, self._common_terms
        tokens = graph.query_tokens[query]
        if graph.has_several_users[query]:
            return add_bigrams(list(map(to_term, tokens)))
        rows = graph.get_clicked_documents(query)
        if rows and not common_terms.issuperset(map(to_term, tokens)):
            tokens = correct_spelling(tokens, {term for row in rows for term in self._title_terms[row]})
        terms = add_bigrams(list(map(to_term, tokens)))
        attested_terms = set(terms) - common_terms if rows else set()
        for row in rows:
            if attested_terms:
                attested_terms &= {*add_bigrams(self._title_terms[row]), *add_bigrams(self._text_terms[row])}
        return [term for term in terms if term in common_terms or term in attested_terms]

    def is_complete(self, query: int) -> bool:
        """Return whether `query` is publishable and all its terms are indexed."""
        graph = self._graph
        if graph.has_several_users[query] or not graph.is_publishable[query]:
            return graph.has_several_users[query]
        return set(self.select_terms(query)).issuperset(map(to_term, graph.query_tokens[query]))
