"""The connection to a workspace's graph: sessions, retries and reconnection."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j

from attento.cypher import handshake
from attento.cypher.browser.guide import render_browser_pages
from attento.cypher.driver_errors import (
    DRIVER_ERRORS,
    DatabaseLostError,
    has_panicked,
    is_transient,
    translate_driver_errors,
)
from attento.cypher.watchdog import Watchdog
from attento.errors import AttentoError
from attento.runtime.neo4j.connection import Connection
from attento.runtime.neo4j.database import Database, open_database
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace

T = TypeVar("T")
Transaction = neo4j.Transaction | neo4j.ManagedTransaction

MAX_RETRY_SECONDS = 30.0
_ACQUISITION_TIMEOUT_SECONDS = 15.0  # For the TCP, TLS and Bolt handshakes and the authentication.

# The driver would log each retry; a persistent error reaches the user as an `AttentoError`.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Graph:
    """Thread-safe. It connects on first use, and reconnects after a lost connection.

    A managed transaction also retries a dead server, for `MAX_RETRY_SECONDS`. So the first attempt is
    unmanaged, and a managed transaction follows only after a transient error from a server that responds.
    """

    def __init__(self, workspace: Workspace, database: Database) -> None:
        self.workspace = workspace
        self.database = database
        self.watchdog = Watchdog(self._is_unresponsive, self._discard_current_driver)
        self._lock = threading.Lock()
        self._is_closed = False
        self._driver_state: tuple[Connection, neo4j.Driver] | None = None
        self._last_uri: str | None = None

    @property
    def connection(self) -> Connection:
        return self._get_driver()[0]

    @property
    def is_reconnecting(self) -> bool:
        """True from a lost connection until a new driver exists, as during a restart. It takes no lock."""
        return self.watchdog.has_timed_out or (self._last_uri is not None and self._driver_state is None)

    def read(self, cypher: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.run_read(cypher, parameters)

    def write(self, cypher: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.run_transaction(lambda transaction: list(transaction.run(cypher, parameters)))

    def run_read(
        self,
        cypher: str,
        parameters: Mapping[str, Any],
        timeout: float | None = None,
        max_retry_seconds: float = MAX_RETRY_SECONDS,
    ) -> list[neo4j.Record]:
        """Run a read-only statement. Retry transient errors, and a lost connection once."""

        def read_records(transaction: Transaction) -> list[neo4j.Record]:
            return list(transaction.run(cypher, dict(parameters)))

        def run_attempts(session: neo4j.Session) -> list[neo4j.Record]:
            with self._suppress_transient_error():
                # An auto-commit transaction takes one round trip instead of three.
                return list(session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters)))
            return session.execute_read(neo4j.unit_of_work(timeout=timeout)(read_records))

        return self.run_with_reconnect(run_attempts, max_retry_seconds)

    def run_transaction(self, callback: Callable[[Transaction], T]) -> T:
        """Run `callback` in a write transaction, and return the result of the attempt that was committed.

        Only an attempt that was rolled back is retried. A connection lost during the commit raises.
        """
        with self.open_session() as session:
            with self._suppress_transient_error(), session.begin_transaction() as transaction:
                return callback(transaction)
            return session.execute_write(callback)

    def run_with_reconnect(
        self, callback: Callable[[neo4j.Session], T], max_retry_seconds: float = MAX_RETRY_SECONDS
    ) -> T:
        """Run `callback` in a read session, with one retry if the connection is lost."""
        try:
            with self.open_session(neo4j.READ_ACCESS, max_retry_seconds) as session:
                return callback(session)
        except DatabaseLostError:
            with self.open_session(neo4j.READ_ACCESS, max_retry_seconds) as session:
                return callback(session)

    def ping_server(self) -> None:
        """Raise unless the database responds to the first attempt."""
        with self.open_session(neo4j.READ_ACCESS) as session:
            session.run("RETURN 1").consume()

    @contextmanager
    def open_session(
        self, access: str = neo4j.WRITE_ACCESS, max_retry_seconds: float = MAX_RETRY_SECONDS
    ) -> Iterator[neo4j.Session]:
        driver_state = connection, driver = self._get_driver()
        try:
            with (
                translate_driver_errors(connection),
                driver.session(
                    database=connection.database,
                    default_access_mode=access,
                    fetch_size=-1,
                    max_transaction_retry_time=max_retry_seconds,
                    # In a cluster, reads then see this graph's own writes.
                    bookmark_manager=None if connection.is_local else driver.execute_query_bookmark_manager,
                ) as session,
            ):
                yield session
        except AttentoError as error:
            is_first_failure = isinstance(error, DatabaseLostError) and self._discard_driver(driver_state)
            if (server := self.database.local_server) and error.__cause__:
                if is_first_failure and has_panicked(error.__cause__):
                    server.kill_process()
                server.process.check_disk_space()
            raise

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self._discard_current_driver()

    @contextmanager
    def _suppress_transient_error(self) -> Iterator[None]:
        """Suppress an error of the block if a retry may succeed."""
        connection = self.connection
        try:
            yield
        except DRIVER_ERRORS as error:
            if not is_transient(error, connection):
                raise
            # With routing, a dead server and a leader change both raise `SessionExpired`.
            self.ping_server()

    def _is_unresponsive(self) -> bool:
        # While a local server restarts, the wait for it has its own timeout.
        is_in_use = not self._is_closed and (self._driver_state is not None or self.watchdog.has_timed_out)
        return is_in_use and self._last_uri is not None and handshake.is_unresponsive(self._last_uri)

    def _discard_current_driver(self) -> None:
        if driver_state := self._driver_state:
            self._discard_driver(driver_state)

    def _discard_driver(self, driver_state: tuple[Connection, neo4j.Driver]) -> bool:
        """Close the driver; return False if another thread has already discarded it."""
        with self._lock:
            if self._driver_state is not driver_state:
                return False
            self._driver_state = None
        driver_state[1].close()
        return True

    def _get_driver(self) -> tuple[Connection, neo4j.Driver]:
        if self.watchdog.has_timed_out:
            raise DatabaseLostError(
                f"Neo4j at {self._last_uri} is not responding: check its load and the network, or restart it."
            )
        with self._lock:
            if self._is_closed:
                # Connecting would start a local server that is never stopped.
                raise AttentoError("This graph has been closed: open it again.")
            if not self._driver_state:
                connection = self.database.get_connection()
                with translate_driver_errors(connection):
                    driver = neo4j.GraphDatabase.driver(
                        connection.uri,
                        auth=connection.auth,
                        connection_timeout=10,
                        connection_acquisition_timeout=_ACQUISITION_TIMEOUT_SECONDS,
                        notifications_min_severity="OFF",
                        telemetry_disabled=True,
                    )
                self._driver_state, self._last_uri = (connection, driver), connection.uri
            return self._driver_state


@contextmanager
def open_graph(
    workspace: Workspace, progress: Progress = ignore_progress, settings: Settings | None = None
) -> Iterator[Graph]:
    """Yield while a local server is still starting; the first statement waits for it."""
    with open_database(workspace, progress, settings, render_browser_pages()) as database:
        graph = Graph(workspace, database)
        try:
            if not database.local_server:
                _check_external_server(graph)
            yield graph
        finally:
            graph.close()


def _check_external_server(graph: Graph) -> None:
    """Fail on a wrong URI, TLS setting, password or database name before any work is done."""
    uri = graph.connection.uri
    try:
        graph.ping_server()
    except DatabaseLostError:
        handshake.check_transport(uri)
        raise
