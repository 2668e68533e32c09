"""A logical copy of the whole local database, including what users added to it, into an empty server."""

from collections.abc import Iterable, Iterator
from typing import Any

import neo4j

from attento.cypher.batches import MAX_BATCH_CHARACTERS, MAX_BATCH_ROWS
from attento.cypher.driver_errors import translate_driver_errors
from attento.errors import AttentoError
from attento.runtime.neo4j.connection import Connection
from attento.runtime.neo4j.local_server import LocalServer

# Both servers have Attento's pinned version, in which `id` is available and much smaller than `elementId`.
_READ_NODES = "MATCH (n) RETURN id(n), labels(n), properties(n)"
_CREATE_NODES = "UNWIND $rows AS row CREATE (n:$(row[1])) SET n = row[2] RETURN collect([row[0], id(n)])"
_READ_EDGES = "MATCH (a)-[r]->(b) RETURN id(a), id(b), type(r), properties(r)"
_CREATE_EDGES = """
UNWIND $rows AS row MATCH (a) WHERE id(a) = row[0] MATCH (b) WHERE id(b) = row[1]
CREATE (a)-[r:$(row[2])]->(b) SET r = row[3]
"""
_READ_SCHEMA = (
    "SHOW CONSTRAINTS YIELD createStatement",
    "SHOW INDEXES YIELD createStatement, type, owningConstraint "
    "WHERE type <> 'LOOKUP' AND owningConstraint IS NULL RETURN createStatement",
)
_COUNT_ELEMENTS = "RETURN COUNT { () }, COUNT { ()-->() }"


def copy_graph(server: LocalServer, target: Connection) -> None:
    source = server.get_connection()
    with (
        translate_driver_errors(source),
        _create_driver(source) as source_driver,
        _create_driver(target) as target_driver,
        source_driver.session(database=source.database, fetch_size=MAX_BATCH_ROWS) as reader,
        target_driver.session(database=target.database) as writer,
    ):
        new_ids: dict[int, int] = {}
        for batch in _batch_rows(map(list, reader.run(_READ_NODES))):
            server.process.check_disk_space()
            new_ids.update(writer.run(_CREATE_NODES, rows=batch).value()[0])
        # A node that is missing here was created during the copy, which is then discarded.
        edges = ([new_ids.get(a), new_ids.get(b), *rest] for a, b, *rest in reader.run(_READ_EDGES))
        edge_count = 0
        for batch in _batch_rows(edges):
            server.process.check_disk_space()
            writer.run(_CREATE_EDGES, rows=batch).consume()
            edge_count += sum(None not in row[:2] for row in batch)
        for statement in _READ_SCHEMA:
            for create_statement in reader.run(statement).value():
                writer.run(create_statement).consume()
        writer.run("CALL db.awaitIndexes(86400)").consume()
        if writer.run(_COUNT_ELEMENTS).values() != [[len(new_ids), edge_count]]:
            raise AttentoError("The copy of the graph is incomplete, so it was discarded: build again.")


def _create_driver(connection: Connection) -> neo4j.Driver:
    return neo4j.GraphDatabase.driver(
        connection.uri, auth=connection.auth, notifications_min_severity="OFF", telemetry_disabled=True
    )


def _batch_rows(rows: Iterable[list[Any]]) -> Iterator[list[list[Any]]]:
    """The last item of each row is its properties."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row[-1].values() if isinstance(value, str | bytes | list))
        if len(batch) >= MAX_BATCH_ROWS or size > MAX_BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
