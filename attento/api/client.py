"""The Python client of a workspace."""

import os
import threading
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from attento.api import exporting
from attento.api.configuration import load_config
from attento.api.curation import Curation
from attento.api.indexes import IndexCache
from attento.api.views import Attention, Document
from attento.apps.graph_view import StoredGraphView
from attento.cypher.connection import Graph, open_graph
from attento.cypher.queries.dump import GraphDump
from attento.cypher.queries.paging import DEFAULT_FIRST, Page
from attento.cypher.queries.reader import Counts, Reader
from attento.cypher.queries.rows import Row
from attento.cypher.queries.session import ReadSession
from attento.errors import AttentoError
from attento.exports.format import Format
from attento.miners.cluster import Cluster
from attento.nlp.models import TextModels
from attento.ontology.records import Kind, Node
from attento.runtime.preemption import check_preemption
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.workspace import Workspace

if TYPE_CHECKING:
    from attento.api.building import BuildReport
    from attento.api.keywords import Keyword
    from attento.api.recommendation import Recommendation
    from attento.api.rewriting import Rewrite
    from attento.api.stories import StoryTree
    from attento.api.tagging import DocumentLike, Tagging
    from attento.ingestion.options import DateOrder
    from attento.miners.gctsp import MinedConcept, MinedEvent

Files = str | Path | Sequence[str | Path]
"""One or more files, directories or globs."""


class _Handles(NamedTuple):
    graph: Graph
    session: ReadSession
    indexes: IndexCache


class Attento:
    """A workspace's ontology. The first call that needs Neo4j starts it or attaches to it.

    Use it in a `with` block, or call `close`. It is thread-safe.
    """

    def __init__(
        self,
        workspace: str | os.PathLike[str] | None = None,
        *,
        progress: Progress = ignore_progress,
        timeout: float | None = None,
    ) -> None:
        """`workspace` has the same default as in the CLI. `timeout` limits each read, in seconds."""
        workspace = workspace or os.environ.get("ATTENTO_WORKSPACE") or ".attento"
        self.root = Path(workspace).expanduser().resolve()
        self._progress = progress
        self._timeout = timeout
        self._lock = threading.Lock()
        self._resources = ExitStack()
        self._handles: _Handles | None = None
        self._cached_view: tuple[Hashable, StoredGraphView] | None = None
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed, self._handles = True, None
            self._resources.close()

    def build(
        self,
        *logs: str | Path,
        documents: Files = (),
        entities: Files = (),
        categories: Files = (),
        columns: str | Sequence[str] = (),
        encoding: str = "utf-8",
        date_order: "DateOrder | None" = None,
        replace: str | Sequence[str] = (),
        forget_before: date | None = None,
        allow_unfit: bool = False,
        ray: str | None = None,
    ) -> "BuildReport":
        """Add files to the workspace, creating it if necessary, and update the graph."""
        from attento.api.building import build_workspace
        from attento.ingestion.options import ReadOptions
        from attento.ingestion.source_files import SourceFiles

        options = ReadOptions(_to_strings(columns), encoding, date_order)
        files = _to_strings(documents), _to_strings(entities), _to_strings(categories)
        return build_workspace(
            self.root,
            SourceFiles(logs, *files, options),
            replace=_to_strings(replace),
            forget_before=forget_before,
            allow_unfit=allow_unfit,
            ray=ray,
            progress=self._progress,
        )

    def category(self, name: str, *, exact: bool = False) -> Attention | None:
        return self._find_by_name(Kind.CATEGORY, name, exact)

    def concept(self, name: str, *, exact: bool = False) -> Attention | None:
        """Find by name or alias, ignoring case. Unless `exact`, an unambiguous misspelling also matches."""
        return self._find_by_name(Kind.CONCEPT, name, exact)

    def entity(self, name: str, *, exact: bool = False) -> Attention | None:
        return self._find_by_name(Kind.ENTITY, name, exact)

    def event(self, name: str, *, exact: bool = False) -> Attention | None:
        return self._find_by_name(Kind.EVENT, name, exact)

    def topic(self, name: str, *, exact: bool = False) -> Attention | None:
        return self._find_by_name(Kind.TOPIC, name, exact)

    def attention(self, id: str) -> Attention | None:
        return next(iter(self._to_attentions(self.reader.get_nodes([id]))), None)

    def attentions(self, kind: Kind | str, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Attention]:
        return self._to_attentions(self.reader.list_nodes(_parse_kind(kind), Page(first, offset)))

    def search(
        self, text: str, kinds: Iterable[Kind | str] = (), first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Attention]:
        return self._to_attentions(self.reader.search_nodes(text, _parse_kinds(kinds), Page(first, offset)))

    def trending(
        self, kinds: Iterable[Kind | str] = (), first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Attention]:
        return self._to_attentions(self.reader.list_trending(_parse_kinds(kinds), Page(first, offset)))

    def document(self, id: str) -> Document | None:
        (stored,) = self.reader.get_documents([str(id)], texts=True)
        return Document.from_record(stored, self.reader) if stored else None

    def tag(self, documents: "Iterable[DocumentLike]") -> "list[Tagging]":
        """Return the tags of each document: a `DocumentInput`, a mapping of its fields, or a stored id."""
        return list(self.tag_all(documents))

    def tag_all(self, documents: "Iterable[DocumentLike]", *, ray: str | None = None) -> "Iterator[Tagging]":
        """Like `tag`, but streams the documents. `ray` is the address of a Ray cluster."""
        from attento.api.tagging import tag_documents

        return tag_documents(self._get_graph_view(), self.indexes, documents, ray)

    def recommend(
        self,
        history: "Iterable[DocumentLike]",
        candidates: "Iterable[DocumentLike] | None" = None,
        first: int | None = None,
        offset: int = 0,
    ) -> "list[Recommendation]":
        """`history` is oldest first. Rank all `candidates`, or else return 20 stored documents."""
        from attento.api.recommendation import recommend_documents

        return recommend_documents(self._get_graph_view(), self.indexes, history, candidates, first, offset)

    def rewrite(self, query: str, first: int = DEFAULT_FIRST, offset: int = 0) -> "Rewrite":
        """Return concepts, entities, rewrites and documents. `first` and `offset` paginate each list."""
        from attento.api.rewriting import rewrite_query

        return rewrite_query(self.reader, self.indexes, query, Page(first, offset))

    def suggest_keywords(self, seed: str, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Keyword"]:
        """Return related keywords by descending score. `seed` need not occur in the log."""
        from attento.api.keywords import suggest_keywords

        return suggest_keywords(self.reader, self.indexes, seed, Page(first, offset))

    def story_tree(self, event: str, first: int = DEFAULT_FIRST, offset: int = 0) -> "StoryTree | None":
        """Return the event with id `event` and its most related events, `first` in total; None if unknown."""
        from attento.api.stories import build_story_tree

        return build_story_tree(self.reader, self.indexes, event, Page(first, offset))

    def counts(self) -> Counts:
        return self.reader.get_counts()

    def export(self, format: Format | str, output: exporting.Output) -> list[str]:
        """Write the graph to a path or a binary stream; return the terms that `format` cannot represent."""
        self.get_version()
        return exporting.export_graph(GraphDump(self._open_handles().session.stream_rows), format, output)

    def mine_concepts(self, clusters: Sequence[Cluster], *, ray: str | None = None) -> "list[MinedConcept]":
        """Return the concept of each cluster of queries and titles. Needs no database."""
        from attento.api import mining

        return mining.concepts(clusters, self.root, ray)

    def mine_events(self, clusters: Sequence[Cluster], *, ray: str | None = None) -> "list[MinedEvent]":
        """Return the event of each cluster, with its elements. Needs no database."""
        from attento.api import mining

        return mining.events(clusters, self.root, ray)

    def get_version(self) -> Hashable:
        """Return a value that changes whenever the graph or an index changes."""
        handles = self._open_handles()
        return handles.session.get_version(), handles.indexes.get_version()

    @property
    def curation(self) -> Curation:
        return Curation(self.graph)

    @property
    def graph(self) -> Graph:
        return self._open_handles().graph

    @property
    def reader(self) -> Reader:
        session = self._open_handles().session

        def run_statement(statement: str, parameters: Mapping[str, Any]) -> list[Row]:
            check_preemption()
            rows = session.run_statement(statement, parameters)
            check_preemption()
            return rows

        return Reader(run_statement)

    @property
    def indexes(self) -> IndexCache:
        return self._open_handles().indexes

    def _open_handles(self) -> _Handles:
        with self._lock:
            if self._is_closed:
                raise AttentoError("This Attento is closed: read from it inside its `with` block.")
            if self._handles is None:
                workspace = Workspace.open(self.root, create=False)
                graph = self._resources.enter_context(open_graph(workspace, self._progress))
                indexes = IndexCache(workspace.indexes, TextModels(load_config(workspace.root)))
                self._handles = _Handles(graph, ReadSession(graph, self._timeout), indexes)
            return self._handles

    def _get_graph_view(self) -> StoredGraphView:
        """Return a view that caches reads until the graph changes."""
        version = self._open_handles().session.get_version()
        if self._cached_view is None or self._cached_view[0] != version:
            self._cached_view = version, StoredGraphView(self.reader)
        return self._cached_view[1]

    def _find_by_name(self, kind: Kind, name: str, exact: bool) -> Attention | None:
        return next(iter(self._to_attentions(self.reader.find_by_name([name], kind, exact))), None)

    def _to_attentions(self, nodes: Iterable[Node | None]) -> list[Attention]:
        reader = self.reader
        return [Attention.from_record(node, reader) for node in nodes if node]


def _to_strings(value: Files) -> tuple[str, ...]:
    return (str(value),) if isinstance(value, str | Path) else tuple(map(str, value))


def _parse_kinds(kinds: Iterable[Kind | str]) -> list[Kind]:
    return [_parse_kind(kinds)] if isinstance(kinds, str) else list(map(_parse_kind, kinds))


def _parse_kind(kind: Kind | str) -> Kind:
    try:
        return Kind(kind.upper())
    except ValueError:
        raise AttentoError(f"There is no kind `{kind}`: choose from {', '.join(Kind)}.") from None
