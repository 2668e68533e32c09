"""Recommendation."""

from collections.abc import Iterable
from dataclasses import dataclass

from attento.api.indexes import IndexCache
from attento.api.tagging import DocumentLike, parse_document_inputs
from attento.api.views import Attention
from attento.apps.graph_view import StoredGraphView
from attento.apps.recommendation.application import RecommendationApplication
from attento.apps.recommendation.recommender import Recommender
from attento.apps.tagging.application import TaggingApplication
from attento.cypher.queries.paging import DEFAULT_FIRST, Page
from attento.errors import AttentoError
from attento.runtime.preemption import iterate_preemptibly

_MAX_RANK = 5000


@dataclass(frozen=True, slots=True)
class Recommendation:
    id: str
    """For a candidate with no id, its position in the list, from "0"."""
    score: float
    because: str
    shared: list[Attention]
    """The nodes that it shares with the history."""

    @property
    def document_id(self) -> str:
        """The same as `id`, under its GraphQL name."""
        return self.id


def load_recommender(graph: StoredGraphView, indexes: IndexCache) -> Recommender:
    index = indexes.get_service(RecommendationApplication())
    return Recommender(index, indexes.get_service(TaggingApplication()), graph, indexes.models)


def recommend_documents(
    graph: StoredGraphView,
    indexes: IndexCache,
    history: Iterable[DocumentLike],
    candidates: Iterable[DocumentLike] | None,
    first: int | None,
    offset: int,
) -> list[Recommendation]:
    page = Page(DEFAULT_FIRST if first is None else first, offset)
    recommender = load_recommender(graph, indexes)
    read_documents = list(parse_document_inputs(history))
    translating_errors = indexes.translate_errors(RecommendationApplication.name, TaggingApplication.name)
    if candidates is not None:
        documents = list(parse_document_inputs(candidates))
        with translating_errors:
            scores = recommender.rank_candidates(read_documents, documents)[offset:][:first]
        ranking = [(documents[position].id or str(position), score) for position, score in scores]
    elif page.slice.stop > _MAX_RANK:
        raise AttentoError(
            f"Only the best {_MAX_RANK:,} stored documents are ranked: use a smaller `offset`."
        )
    else:
        with translating_errors:
            ranking = recommender.select_documents(read_documents, page.slice.stop)[page.slice]
    return [
        Recommendation(id_, score, because, [Attention.from_record(node, graph.reader) for node in nodes])
        for id_, (score, because, nodes, _) in iterate_preemptibly(ranking)
    ]
