"""Grouping of a catalog's documents into items."""

from collections import defaultdict
from dataclasses import dataclass

from rapidfuzz import fuzz

from attento.corpus.click_graph import ClickGraph
from attento.corpus.tables import Corpus
from attento.nlp.normalization import to_name_key
from attento.nlp.terms import Tokens, tokenize
from attento.ontology.ids import compute_node_id, format_document_key
from attento.ontology.records import Kind
from attento.sources.catalog.item_variants import compute_base_titles
from attento.sources.profile import SourceProfile

_MIN_TEXT_SIMILARITY = 85
_MAX_HOMONYM_COMPARISONS = 20


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    name: str
    tokens: Tokens
    profile: SourceProfile
    documents: tuple[int, ...]
    text: str
    clicks: int


def group_catalog_items(corpus: Corpus, graph: ClickGraph, profiles: list[SourceProfile]) -> list[Item]:
    """Return one item for the documents of one source that have the same base title and similar texts."""
    texts = corpus.documents["text"].fill_null("").to_list()
    query_keys = {to_name_key(query) for row, query in enumerate(graph.queries) if graph.query_users[row] > 1}
    collections: dict[tuple[str, SourceProfile], list[int]] = defaultdict(list)
    for document, source in enumerate(corpus.documents["source"]):
        if profiles[document].is_catalog and graph.title_tokens[document]:
            collections[source, profiles[document]].append(document)

    items = []
    for (_, profile), documents in collections.items():
        titles = (graph.titles[row] for row in documents)
        bases = compute_base_titles(titles, query_keys, profile.has_name_titles)
        homonyms: dict[str, list[int]] = defaultdict(list)
        for document in documents:
            homonyms[to_name_key(bases[graph.titles[document]])].append(document)
        for variants in (group for rows in homonyms.values() for group in _group_by_text(rows, texts)):
            first = variants[0]
            title = graph.titles[first]
            # An item with a text and no other variant keeps its full title.
            name = title if texts[first] and len(variants) == 1 else bases[title]
            tokens = graph.title_tokens[first] if name == title else tokenize(name)
            node_id = compute_node_id(Kind.ENTITY, format_document_key(graph.doc_ids[first]))
            text = next(filter(None, (texts[row] for row in variants)), "")
            clicks = sum(graph.doc_clicks[row] for row in variants)
            items.append(Item(node_id, name, tokens, profile, tuple(variants), text, clicks))
    return sorted(items, key=lambda item: item.documents)


def _group_by_text(documents: list[int], texts: list[str]) -> list[list[int]]:
    groups: list[list[int]] = []
    for document in documents:
        for group in groups[:_MAX_HOMONYM_COMPARISONS]:
            text, other = texts[document], texts[group[0]]
            if text == other or fuzz.token_set_ratio(text, other, score_cutoff=_MIN_TEXT_SIMILARITY):
                group.append(document)
                break
        else:
            groups.append([document])
    return groups
