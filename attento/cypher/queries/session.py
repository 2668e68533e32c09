"""Read statements on a graph that belongs to the workspace and has been built."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import neo4j

from attento.cypher import schema
from attento.cypher.connection import Graph
from attento.cypher.driver_errors import StatementError
from attento.cypher.queries.rows import Row
from attento.errors import AttentoError

_MAX_RETRY_SECONDS = 1.0  # A client is waiting, so a transient error is retried only briefly.


class UnavailableError(AttentoError):
    """The graph cannot be read now, regardless of the request."""


class NotBuiltError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("This workspace has no graph yet: run `attento build`, or wait until it ends.")


class ReadSession:
    def __init__(self, graph: Graph, timeout: float | None = None) -> None:
        self._graph = graph
        self._timeout = timeout
        self._checked_version: frozenset[str] | None = None

    def get_version(self) -> frozenset[str]:
        """Return a value that changes with every commit by any client, and never with a read."""

        def read_bookmarks(session: neo4j.Session) -> frozenset[str]:
            session.run("RETURN 1").consume()
            return session.last_bookmarks().raw_values

        with self._guard_read():
            version = self._graph.run_with_reconnect(read_bookmarks)
            is_built = version == self._checked_version or schema.check_schema(self._graph)
        if not is_built:
            raise NotBuiltError
        self._checked_version = version
        return version

    def run_statement(self, statement: str, parameters: Mapping[str, Any]) -> list[Row]:
        self._ensure_checked()
        with self._guard_read():
            records = self._graph.run_read(statement, parameters, self._timeout, _MAX_RETRY_SECONDS)
        return [record.values() for record in records]

    def stream_rows(self, statement: str, parameters: Mapping[str, Any]) -> Iterator[Row]:
        self._ensure_checked()
        with self._guard_read(), self._graph.open_session(neo4j.READ_ACCESS) as session:
            yield from map(list, session.run(statement, dict(parameters)))

    def _ensure_checked(self) -> None:
        if self._checked_version is None:
            self.get_version()

    @contextmanager
    def _guard_read(self) -> Iterator[None]:
        """Abort the read if the server stops responding, and raise errors that a client may see."""
        try:
            with self._graph.watchdog.watch_operation():
                yield
        except StatementError as error:
            if "TimedOut" in error.code:
                raise AttentoError("Neo4j took too long to answer; ask for less at once.") from error
            # The original message contains the server's address.
            raise AttentoError(
                f"Neo4j rejected the read ({error.code}): if an index was dropped, run `attento build`."
            ) from error
        except AttentoError as error:
            raise UnavailableError(str(error)) from error
