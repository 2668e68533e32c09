"""Disambiguation of head nouns by a store's categories: peanut butter is not a member of "butter"."""

from functools import cache
from typing import NamedTuple

from attento.corpus.tables import Corpus
from attento.nlp.terms import extract_content_terms, tokenize
from attento.sources.catalog.index import Catalog

_MIN_CLICKED_ITEMS = 2


class _Category(NamedTuple):
    root: frozenset[str]
    terms: frozenset[str]


class CategoryFilter:
    def __init__(self, corpus: Corpus, catalog: Catalog) -> None:
        labels, parse = corpus.documents["category"].to_list(), cache(_parse_category)
        labeled = ((item, labels[row]) for row, item in catalog.item_by_document.items())
        self._categories = {item: parse(label) for item, label in labeled if label}

    def filter_by_clicked_categories(self, items: set[int], clicked: set[int], head: str) -> set[int]:
        """Keep the `items` with no category, or with `head` in their category's path.

        Unless every clicked item's path contains `head`, also keep those under a clicked item's root.
        """
        categories = [self._categories[item] for item in clicked if item in self._categories]
        if len(categories) < _MIN_CLICKED_ITEMS:
            return items
        requires_head = all(head in category.terms for category in categories)
        roots = set() if requires_head else {category.root for category in categories}
        return {
            item
            for item in items
            if not (category := self._categories.get(item))
            or head in category.terms
            or category.root in roots
        }


def _parse_category(label: str) -> _Category:
    return _Category(*(extract_content_terms(tokenize(text)) for text in (label.partition(">")[0], label)))
