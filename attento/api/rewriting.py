"""Query rewriting."""

from dataclasses import dataclass

from attento.api.indexes import IndexCache
from attento.api.views import Attention, Document
from attento.apps.rewriting.application import RewritingApplication
from attento.cypher.queries.paging import Page
from attento.cypher.queries.reader import Reader


@dataclass(frozen=True)
class Rewrite:
    corrected: str | None
    """The spelling-corrected query; None if it has no typo."""
    concepts: list[Attention]
    entities: list[Attention]
    """The entities that the query names, then the members of its concepts."""
    rewrites: list[str]
    related: list[Attention]
    """The entities that correlate with those that the query names."""
    documents: list[Document]
    """The documents to boost."""


def rewrite_query(reader: Reader, indexes: IndexCache, query: str, page: Page) -> Rewrite:
    rewriter = indexes.get_service(RewritingApplication())
    with indexes.translate_errors(RewritingApplication.name):
        result = rewriter.rewrite_query(reader, query, page.first + page.offset)
    concepts, entities, related = (
        [Attention.from_record(node, reader) for node in nodes[page.slice]]
        for nodes in (result.concepts, result.entities, result.related)
    )
    documents = [Document.from_record(document, reader) for document in result.documents[page.slice]]
    return Rewrite(result.corrected, concepts, entities, result.rewrites[page.slice], related, documents)
