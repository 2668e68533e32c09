import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from neo4j import exceptions

from attento.cypher import handshake, watchdog
from attento.cypher.connection import open_graph
from attento.cypher.queries.session import ReadSession, UnavailableError
from attento.cypher.writer import Changes, sync_graph
from attento.errors import AttentoError
from tests.cypher.driver_faults import fail_statements, make_server_error
from tests.cypher.proxy import Proxy
from tests.cypher.sample_graphs import dump_content, make_shop_ontology

MAX_FAILURE_SECONDS = 10  # Far below the driver's 30 s of retries, with a margin for a loaded machine.


@pytest.fixture
def proxy(graph):
    sync_graph(graph, make_shop_ontology())
    with closing(Proxy(graph.connection.uri)) as proxy:
        yield proxy


def test_real_deadlock_is_retried_and_each_write_is_applied_once(graph):
    graph.write("CREATE (:Counter {id: 'a', count: 0}), (:Counter {id: 'b', count: 0})")
    barrier, attempts = threading.Barrier(2, timeout=30), []

    def increment_counters(ids):
        def run_statements(transaction):
            attempts.append(ids)
            for id in ids:
                transaction.run("MATCH (n:Counter {id: $id}) SET n.count = n.count + 1", id=id).consume()
                if id == ids[0] and attempts.count(ids) == 1:
                    barrier.wait()

        graph.run_transaction(run_statements)

    with ThreadPoolExecutor(2) as executor:
        list(executor.map(increment_counters, ["ab", "ba"]))
    assert len(attempts) > 2
    assert graph.read("MATCH (n:Counter) RETURN collect(n.count)")[0][0] == [2, 2]


@pytest.mark.parametrize(
    "error",
    [
        make_server_error("Neo.TransientError.Transaction.DeadlockDetected"),
        make_server_error("Neo.ClientError.Cluster.NotALeader"),
        exceptions.SessionExpired("The leader has stopped."),
    ],
    ids=["deadlock", "leader change", "leader failure"],
)
def test_transient_error_in_every_batch_changes_neither_graph_nor_counts(graph, monkeypatch, error):
    sync_graph(graph, make_shop_ontology())
    expected = dump_content(graph)
    graph.write("MATCH (n) DETACH DELETE n")
    failed_statements = set()

    def fail_first_attempt(statement):
        if "UNWIND" in statement and statement not in failed_statements:
            failed_statements.add(statement)
            return error
        return None

    fail_statements(monkeypatch, fail_first_attempt)
    assert sync_graph(graph, make_shop_ontology()) == Changes(new=5, documents_new=2, edges_new=6)
    assert len(failed_statements) >= 5
    assert dump_content(graph) == expected


def test_write_with_unknown_outcome_is_not_retried(graph, monkeypatch):
    errors = [exceptions.IncompleteCommit("The connection was lost.")]
    fail_statements(monkeypatch, lambda _: errors and errors.pop())
    with pytest.raises(AttentoError, match="cannot be reached"):
        graph.write("CREATE (:Counter)")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_killed_server_fails_reads_and_writes_promptly(workspace, monkeypatch, proxy, scheme):
    monkeypatch.setenv("NEO4J_URI", f"{scheme}://{proxy.address}")
    with open_graph(workspace) as reader, open_graph(workspace) as writer:
        session = ReadSession(reader)
        session.get_version()
        proxy.is_forwarding.clear()
        threading.Timer(0.2, proxy.close).start()
        start_time = time.monotonic()
        with pytest.raises(UnavailableError, match="cannot be reached"):
            session.run_statement("RETURN 1", {})
        assert reader.is_reconnecting
        with pytest.raises(UnavailableError):
            session.get_version()
        with pytest.raises(AttentoError, match="cannot be reached"):
            writer.write("CREATE (:Counter)")
        assert time.monotonic() - start_time < MAX_FAILURE_SECONDS


def test_suspended_server_fails_reads_promptly_until_it_resumes(workspace, monkeypatch, proxy):
    monkeypatch.setattr(handshake, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setenv("NEO4J_URI", f"bolt://{proxy.address}")
    with open_graph(workspace) as graph:
        session = ReadSession(graph)
        version = session.get_version()
        assert not graph.is_reconnecting
        proxy.is_forwarding.clear()
        start_time = time.monotonic()
        for read in (lambda: session.run_statement("RETURN 1", {}), session.get_version):
            with pytest.raises(UnavailableError, match="not responding"):
                read()
        assert graph.is_reconnecting
        assert time.monotonic() - start_time < MAX_FAILURE_SECONDS
        proxy.is_forwarding.set()
        while graph.watchdog.has_timed_out and time.monotonic() - start_time < 30:
            time.sleep(0.05)
        assert session.get_version() == version
        assert not graph.is_reconnecting


def test_slow_read_on_responsive_server_is_not_aborted(graph, monkeypatch):
    sync_graph(graph, make_shop_ontology())
    monkeypatch.setattr(watchdog, "MIN_STALL_SECONDS", 0)
    has_probed, is_unresponsive = threading.Event(), handshake.is_unresponsive

    def probe_server(uri):
        result = is_unresponsive(uri)
        has_probed.set()
        return result

    monkeypatch.setattr(handshake, "is_unresponsive", probe_server)
    rows = ReadSession(graph).stream_rows("UNWIND [1, 2] AS number RETURN number", {})
    assert next(rows) == [1]
    assert has_probed.wait(30)
    assert list(rows) == [[2]]
    assert not graph.is_reconnecting


def test_rejected_read_is_reported_without_server_address(graph):
    sync_graph(graph, make_shop_ontology())
    with pytest.raises(AttentoError, match="rejected the read") as raised:
        ReadSession(graph).run_statement("CALL db.index.fulltext.queryNodes('absent', 'a')", {})
    assert not isinstance(raised.value, UnavailableError)
    assert graph.connection.uri not in str(raised.value)
