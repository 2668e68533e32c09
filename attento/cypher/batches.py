"""Batched writes to Neo4j, overlapped with the preparation of the next batch."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import neo4j

from attento.cypher.connection import Graph
from attento.cypher.rows import Row, get_text_length

MAX_BATCH_ROWS = 5_000
MAX_BATCH_CHARACTERS = 16_000_000  # Of document text, to keep a batch well within the server's heap.

BatchResult = tuple[list[Row], list[neo4j.Record]]


def write_batches(
    graph: Graph, rows: Iterable[tuple[str, Row]], thread_count: int = 1, **parameters: Any
) -> Iterator[BatchResult]:
    """Run each row through its statement, as `row`; yield each batch and its result once it is committed."""

    def write_batch(statement: str, batch: list[Row]) -> BatchResult:
        if graph.database.local_server:
            # Neo4j stops responding when a write hits a full disk.
            graph.database.local_server.process.check_disk_space()
        return batch, graph.write(f"UNWIND $rows AS row {statement}", rows=batch, **parameters)

    futures: deque[Future[BatchResult]] = deque()
    with ThreadPoolExecutor(thread_count) as executor:
        for statement, batch in _group_rows(rows):
            futures.append(executor.submit(write_batch, statement, batch))
            if len(futures) > thread_count:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()


def write_rows(graph: Graph, rows: Iterable[tuple[str, Row]]) -> list[neo4j.Record]:
    return [record for _, records in write_batches(graph, rows) for record in records]


def _group_rows(rows: Iterable[tuple[str, Row]]) -> Iterator[tuple[str, list[Row]]]:
    batches: dict[str, list[Row]] = {}
    character_count = 0
    for statement, row in rows:
        batch = batches.setdefault(statement, [])
        batch.append(row)
        character_count += get_text_length(row)
        if len(batch) >= MAX_BATCH_ROWS:
            yield statement, batches.pop(statement)
            character_count = 0
        elif character_count > MAX_BATCH_CHARACTERS:
            yield from batches.items()
            batches, character_count = {}, 0
    yield from batches.items()
