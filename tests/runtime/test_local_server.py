"""The lifecycle of a real local server. Startup is slow, so one test covers all of it."""

import json
import stat
import subprocess
import sys
import zipfile

import httpx
import psutil
import pytest
from typer.testing import CliRunner

from attento.api import database
from attento.api.curation import Curation
from attento.cli.app import app
from attento.cypher.connection import open_graph
from attento.cypher.publisher import publish_ontology
from attento.cypher.writer import Changes
from attento.errors import AttentoError
from attento.runtime.neo4j.process import Neo4jProcess
from attento.runtime.progress import ignore_progress
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace
from tests.cypher.sample_graphs import dump_content, make_shop_ontology

KILLED_COMMAND = """
import os, sys
from attento.cypher.connection import open_graph
from attento.runtime.workspace import Workspace
with open_graph(Workspace.open(sys.argv[1])):
    os.kill(os.getpid(), 9)
"""


def find_server_process(root):
    return Neo4jProcess(root / "neo4j", Settings(), ignore_progress).find_process()


@pytest.fixture
def roots(tmp_path, monkeypatch):
    # These servers run for seconds, so the C1 compiler alone is faster.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    roots = tmp_path / "first one 一", tmp_path / "second"
    yield roots
    for root in roots:
        if process := find_server_process(root):
            process.kill()


def test_server_lifecycle_with_reattachment_recovery_backup_and_shutdown(roots, tmp_path):
    first, second = roots
    subprocess.run([sys.executable, "-c", KILLED_COMMAND, first])
    orphan = find_server_process(first)
    workspace = Workspace.open(first)
    with open_graph(workspace) as graph:
        publish_ontology(graph, make_shop_ontology())
        assert find_server_process(first) == orphan
        connection = graph.connection
        listening = [socket for socket in orphan.net_connections() if socket.status == psutil.CONN_LISTEN]
        assert {socket.laddr.ip.removeprefix("::ffff:") for socket in listening} == {"127.0.0.1"}
        assert stat.S_IMODE((first / "neo4j" / "password").stat().st_mode) == 0o600
        assert "Reject a node" in httpx.get(f"{connection.browser_page}attento.html", trust_env=False).text

        curation = Curation(graph)
        curation.reject("borer")
        curation.merge("drivers", "drills")
        curation.rename("tools", "Kit")
        graph.write("MATCH (n {id: 'tools'}) CREATE (n)-[:SEE]->(:Note {id: 'mine'})")
        (workspace.inputs / "day.parquet").write_bytes(b"rows")
        expected = dump_content(graph)
        with open_graph(workspace) as other:
            assert dump_content(other) == expected
        assert database.stop_database(first).connection == connection

        orphan.kill()
        orphan.wait()
        backup = database.create_backup(tmp_path, first)
        assert dump_content(graph) == expected
        with zipfile.ZipFile(backup.path) as archive:
            assert "neo4j.dump" in archive.namelist()

        (Workspace.open(second).inputs / "old.parquet").write_bytes(b"old rows")
        restored = database.restore_backup(backup.path, second)
        assert (restored.replaced_directory / "inputs" / "old.parquet").read_bytes() == b"old rows"
        assert [path.name for path in (second / "inputs").iterdir()] == ["day.parquet"]
        assert Workspace.open(second).salt == workspace.salt
        assert database.start_database(second).connection.password != connection.password
    assert not find_server_process(first)
    assert database.get_database_status(first).connection is None

    with open_graph(Workspace.open(second)) as copy:
        assert dump_content(copy) == expected
        assert publish_ontology(copy, make_shop_ontology()).changes == Changes()
    status = json.loads(
        CliRunner().invoke(app, ["db", "status", "--json", "--workspace", str(second)]).stdout
    )
    assert all(status[name] for name in ("running", "pinned", "uri", "username", "password", "browser"))
    assert database.stop_database(second).connection is None


def test_failing_java_raises_error(roots, monkeypatch):
    monkeypatch.setenv("ATTENTO_JAVA", "false")
    with pytest.raises(AttentoError, match="ATTENTO_JAVA points to Java 21"):
        database.start_database(roots[0])
