import threading
import time
from types import SimpleNamespace

import pytest

from attento import pipeline
from attento.api.client import Attento
from attento.cypher import preflight, schema, writer
from attento.cypher.preflight import check_build_requirements, run_preflight
from attento.cypher.queries.session import ReadSession
from attento.cypher.writer import sync_graph
from attento.errors import AttentoError
from attento.ontology.records import Document, Ontology
from attento.runtime.progress import ignore_progress
from tests.cypher.driver_faults import FORBIDDEN, fail_statements, make_server_error
from tests.cypher.sample_graphs import dump_content, make_concept, make_shop_ontology

UNIQUE_CATEGORY_NAME = "CREATE CONSTRAINT mine FOR (n:Category) REQUIRE n.name IS UNIQUE"


def list_schema_names(graph):
    return [record[0] for record in graph.read("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'")]


def drop_schema(graph):
    for (name,) in graph.read("SHOW CONSTRAINTS YIELD name"):
        graph.write(f"DROP CONSTRAINT `{name}`")
    for name in list_schema_names(graph):
        graph.write(f"DROP INDEX `{name}`")


@pytest.fixture
def graph(graph):
    """An empty graph with no constraint or index, before and after the test."""
    drop_schema(graph)
    yield graph
    drop_schema(graph)


def test_check_commits_nothing(graph):
    check_build_requirements(graph)
    assert not graph.read("MATCH (n) RETURN n")
    assert list_schema_names(graph) == []


@pytest.mark.parametrize(
    ("statement", "fix"),
    [
        (UNIQUE_CATEGORY_NAME, "DROP CONSTRAINT `mine`"),
        ("CREATE CONSTRAINT mine FOR ()-[r:IS_A]-() REQUIRE r.score IS UNIQUE", "DROP CONSTRAINT `mine`"),
        (
            "CREATE CONSTRAINT attento_id FOR (n:Person) REQUIRE n.id IS UNIQUE",
            "DROP CONSTRAINT `attento_id`",
        ),
        ("CREATE INDEX attento_keys FOR (n:Person) ON (n.name)", "DROP INDEX `attento_keys`"),
        ("CREATE INDEX mine FOR (n:Attento) ON (n.id)", "DROP INDEX `mine`"),
        ("CREATE FULLTEXT INDEX mine FOR (n:Attento) ON EACH [n.keys]", "DROP INDEX `mine`"),
    ],
)
def test_conflict_is_reported_before_mining_and_its_fix_works(graph, statement, fix):
    graph.write(statement)
    with pytest.raises(AttentoError, match=fix), run_preflight(graph, ignore_progress):
        pytest.fail("The mining has started.")
    graph.write(fix)
    check_build_requirements(graph)


def test_schema_that_cannot_conflict_does_not_block_builds(graph):
    for statement in (
        "CREATE CONSTRAINT FOR (n:Person) REQUIRE n.name IS UNIQUE",
        "CREATE CONSTRAINT FOR (n:Concept) REQUIRE (n.name, n.tenant) IS UNIQUE",
        "CREATE CONSTRAINT FOR (n:Document) REQUIRE n.id IS UNIQUE",
        "CREATE CONSTRAINT FOR (n:Attento) REQUIRE n.id IS UNIQUE",
        "CREATE INDEX FOR (n:Attento) ON (n.trend)",
        "CREATE INDEX attento_mine FOR (n:Document) ON (n.title)",
        "CREATE (:Document {id: 'mine'})",
    ):
        graph.write(statement)
    for new_count in (5, 0):
        check_build_requirements(graph)
        assert sync_graph(graph, make_shop_ontology()).new == new_count


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("CREATE CONSTRAINT mine FOR (n:Document) REQUIRE n.id IS UNIQUE", "`mine`.*has the id `7`"),
        ("CREATE INDEX mine FOR (n:Document) ON (n.text)", "`mine`.*document `7` exceeds"),
    ],
)
def test_conflict_with_mined_values_is_reported_before_any_write(graph, statement, message):
    graph.write(statement)
    graph.write("CREATE (:Document {id: '7'})")
    with pytest.raises(AttentoError, match=message):
        sync_graph(graph, Ontology([make_concept("a")], [], [Document("7", "Manual", text="长" * 3000)]))
    assert not graph.read("MATCH (n:Attento) RETURN n")


def test_constraint_added_during_mining_is_reported_before_writing(graph):
    with pytest.raises(AttentoError, match="`mine` on Category"), run_preflight(graph, ignore_progress):
        graph.write(UNIQUE_CATEGORY_NAME)


def test_constraint_added_during_writing_is_named_and_next_build_completes_graph(graph):
    def add_constraint(*_):
        graph.write("CREATE CONSTRAINT mine IF NOT EXISTS FOR ()-[r:IS_A]-() REQUIRE r.score IS UNIQUE")

    with pytest.raises(AttentoError, match="DROP CONSTRAINT `mine`"):
        sync_graph(graph, make_shop_ontology(), add_constraint)
    graph.write("DROP CONSTRAINT mine")
    sync_graph(graph, make_shop_ontology())
    assert len(dump_content(graph)[1]) == len(make_shop_ontology().edges)


def test_old_server_is_rejected(graph, monkeypatch):
    monkeypatch.setattr(schema, "_MIN_SERVER_VERSION", (9999, 0))
    with pytest.raises(AttentoError, match=r"is version \d.*upgrade it"):
        check_build_requirements(graph)


@pytest.mark.parametrize(
    "denied_text",
    [":Attento:Concept", ":TAGGED", "DELETE", "CREATE INDEX", "CREATE CONSTRAINT", "SHOW CONSTRAINTS"],
)
def test_missing_privilege_is_reported(graph, monkeypatch, denied_text):
    error = make_server_error(FORBIDDEN, "The operation is not allowed.")
    with monkeypatch.context() as patch:
        fail_statements(patch, lambda statement: denied_text in statement and error)
        with pytest.raises(AttentoError, match=r"lacks a privilege.*The operation is not allowed"):
            check_build_requirements(graph)


def test_read_only_user_can_serve(graph, monkeypatch):
    sync_graph(graph, make_shop_ontology())
    error = make_server_error(FORBIDDEN)
    with monkeypatch.context() as patch:
        fail_statements(patch, lambda statement: not statement.startswith(("MATCH", "RETURN")) and error)
        assert ReadSession(graph).run_statement("MATCH (n:Entity) RETURN count(n)", {}) == [[2]]


def test_bulk_load_does_not_need_privilege_to_drop_constraints(graph, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(writer, "MIN_BULK_LOAD_NODES", 1)
        fail_statements(patch, lambda statement: "DROP" in statement and make_server_error(FORBIDDEN))
        assert sync_graph(graph, make_shop_ontology()).new == 5


def test_local_server_is_checked_in_background_and_failure_interrupts_mining(monkeypatch):
    has_started = threading.Event()

    def check_after_startup(_):
        assert has_started.wait(30)
        raise AttentoError("A constraint conflicts.")

    def mine_until_interrupted(progress):
        progress("Mining", 0, None)
        has_started.set()
        for _ in range(3000):
            time.sleep(0.01)
            progress("Mining", 0, None)
        pytest.fail("The mining was not interrupted.")

    monkeypatch.setattr(preflight, "check_build_requirements", check_after_startup)
    monkeypatch.setattr(preflight, "warm_up_server", lambda _: None)
    local_graph = SimpleNamespace(database=SimpleNamespace(local_server=object()))
    with (
        pytest.raises(AttentoError, match="conflicts"),
        run_preflight(local_graph, ignore_progress) as progress,
    ):
        mine_until_interrupted(progress)


def test_build_reports_conflict_before_mining(graph, monkeypatch, tmp_path):
    graph.write(UNIQUE_CATEGORY_NAME)
    (tmp_path / "clicks.csv").write_text("query,title,clicks\noak desk,Oak desk,9\n")
    monkeypatch.setattr(pipeline, "aggregate_inputs", lambda *_: pytest.fail("The mining has started."))
    with Attento(graph.workspace.root) as client, pytest.raises(AttentoError, match="`mine` on Category"):
        client.build(tmp_path / "clicks.csv")
    assert not graph.read("MATCH (n) RETURN n")
