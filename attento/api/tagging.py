"""Document tagging."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import tee
from typing import Any, NamedTuple

from attento.api.indexes import IndexCache
from attento.api.views import Attention
from attento.apps.graph_view import StoredGraphView
from attento.apps.tagging.application import TaggingApplication
from attento.apps.tagging.records import DocumentInput
from attento.apps.tagging.stored_tags import read_stored_tags
from attento.apps.tagging.tagger import TagLists
from attento.errors import AttentoError
from attento.runtime.executor import open_executor, split_into_shards
from attento.runtime.preemption import iterate_preemptibly

DocumentLike = DocumentInput | Mapping[str, Any] | str
"""A document, the id of a stored one, or any object with some of the attributes of `DocumentInput`."""

_SHARD_SIZE = 1_000


class Tag(NamedTuple):
    attention: Attention
    score: float
    reason: str


@dataclass(frozen=True, slots=True)
class Tagging:
    id: str | None
    tags: list[Tag]

    @property
    def document_id(self) -> str | None:
        """The same as `id`, under its GraphQL name."""
        return self.id


def tag_documents(
    graph: StoredGraphView, indexes: IndexCache, documents: Iterable[DocumentLike], ray_address: str | None
) -> Iterator[Tagging]:
    """An id alone gets the tags of that stored document, or no tags if it does not exist."""
    shards, copies = tee(split_into_shards(parse_document_inputs(documents), _SHARD_SIZE))
    new_shards = ([document for document in shard if not document.is_reference] for shard in copies)
    tagger = indexes.get_service(TaggingApplication())

    def tag_locally(stage: Callable[[list[DocumentInput]], TagLists], shard: list[DocumentInput]) -> TagLists:
        with indexes.translate_errors(TaggingApplication.name):
            return stage(shard)

    with open_executor(ray_address) as executor:
        # A worker cannot reach a database that listens on loopback.
        worker_graph = graph if ray_address is None else graph.copy_subgraph(tagger.list_node_ids())
        stage = partial(tagger.tag_documents, graph=worker_graph)
        results = executor.map_shards(stage if ray_address else partial(tag_locally, stage), new_shards)
        for new_tags, shard in zip(map(iter, results), shards, strict=True):
            stored = read_stored_tags([doc.id or "" for doc in shard if doc.is_reference], graph)
            tag_lists = [
                stored.get(doc.id or "", []) if doc.is_reference else next(new_tags) for doc in shard
            ]
            nodes = {tag.node.id: tag.node for tags in tag_lists for tag in tags}
            views = {
                id_: Attention.from_record(node, graph.reader)
                for id_, node in iterate_preemptibly(nodes.items())
            }
            for document, tags in zip(iterate_preemptibly(shard), tag_lists, strict=True):
                yield Tagging(document.id, [Tag(views[tag.node.id], tag.score, tag.reason) for tag in tags])


def parse_document_inputs(documents: Iterable[DocumentLike]) -> Iterator[DocumentInput]:
    if isinstance(documents, str | Mapping | DocumentInput):
        raise AttentoError("Documents must be passed in a list: put even a single one in brackets.")
    return map(_parse_document, iterate_preemptibly(documents))


def _parse_document(document: DocumentLike) -> DocumentInput:
    if isinstance(document, str | int):
        return DocumentInput(str(document))
    values = [
        document.get(name) if isinstance(document, Mapping) else getattr(document, name, None)
        for name in ("id", "title", "text", "category", "published")
    ]
    # A data frame's missing value is NaN, the only value that differs from itself.
    *texts, published = (value if value == value else None for value in values)
    id_, title, text, category = (None if value is None else str(value) for value in texts)
    return DocumentInput(id_, title, text, category, _parse_date(str(published)) if published else None)


def _parse_date(text: str) -> date:
    try:
        return datetime.fromisoformat(text.strip()).date()
    except ValueError:
        raise AttentoError(f"`published` is not a date: write {text[:40]!r} as YYYY-MM-DD.") from None
