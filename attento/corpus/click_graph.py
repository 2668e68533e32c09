"""The bipartite graph of queries and documents (GIANT 3.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from attento.corpus.tables import Corpus
from attento.nlp.terms import Tokens, tokenize
from attento.numeric.sparse import RowReader


@dataclass(frozen=True)
class ClickGraph:
    """Queries and documents are identified by their row indices in the corpus."""

    queries: list[str]
    query_tokens: list[Tokens]
    query_clicks: list[int]
    query_users: list[int]
    is_publishable: list[bool]
    has_several_users: list[bool]
    """False for a query that is publishable only because a document contains its text."""
    sender_groups: list[int | None]
    """Equal for queries that one person may have typed, and None for a blocklisted query."""
    doc_ids: list[str]
    titles: list[str]
    title_tokens: list[Tokens]
    doc_clicks: list[int]
    user_counts: sparse.csr_array
    """Queries by documents. Counts users, not clicks, so that one heavy user cannot dominate."""
    follow_ups: sparse.csr_array  # user counts of queries by the next query in a session

    def get_clicked_documents(self, query: int) -> dict[int, int]:
        """Return the user count of each document clicked for `query`."""
        return self._row_reader[query]

    @cached_property
    def _row_reader(self) -> RowReader:
        return RowReader(self.user_counts)


def build_click_graph(corpus: Corpus) -> ClickGraph:
    queries, documents = corpus.queries, corpus.documents
    pairs, follow_ups = corpus.clicks, corpus.follow_ups
    columns = _find_indices(pairs["doc_id"], documents["doc_id"])
    cells = _find_indices(pairs["query"], queries["query"]), columns
    edges = tuple(_find_indices(follow_ups[end], queries["query"]) for end in ("query", "next_query"))
    texts = queries["query"].to_list()
    titles = documents["title"].fill_null("").to_list()
    return ClickGraph(
        queries=texts,
        query_tokens=[tokenize(query) for query in texts],
        query_clicks=queries["clicks"].to_list(),
        query_users=queries["users"].to_list(),
        is_publishable=queries["public"].to_list(),
        has_several_users=queries["has_several_users"].to_list(),
        sender_groups=queries["sender_group"].to_list(),
        doc_ids=documents["doc_id"].to_list(),
        titles=titles,
        title_tokens=[tokenize(title) for title in titles],
        doc_clicks=np.bincount(columns, pairs["clicks"].to_numpy(), len(documents)).astype(int).tolist(),
        user_counts=sparse.csr_array((pairs["users"].to_numpy(), cells), shape=(len(texts), len(titles))),
        follow_ups=sparse.csr_array((follow_ups["users"].to_numpy(), edges), shape=(len(texts),) * 2),
    )


def _find_indices(keys: pl.Series, vocabulary: pl.Series) -> NDArray[np.int32]:
    rows = vocabulary.to_frame("key").with_row_index("row")
    joined = keys.to_frame("key").join(rows, "key", maintain_order="left")
    return joined["row"].to_numpy().astype(np.int32)
