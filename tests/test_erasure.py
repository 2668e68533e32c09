"""Removed rows leave no text in any file of a workspace that has its own Neo4j."""

import json
from datetime import date

import polars as pl
import pytest

from attento import Attento
from attento.api import database
from attento.api.inputs import remove_inputs
from attento.cypher.connection import open_graph
from attento.runtime.neo4j.local_server import LocalServer
from attento.runtime.workspace import Workspace
from tests.commands import run_attento

SECRET = "quorvath"
# Neo4j stores a long string as plain bytes, but packs a short one.
TITLES = [f"{maker} {SECRET} Oak Ladder with a Folding Platform, Rubber Feet and Tool Tray" for maker in "AB"]
CURATED = """
MATCH (n:Note)-[r:`ABOUT IT`]->(target:Attento)
RETURN labels(n), properties(n), properties(r), target.id, target.reviewer
"""


def write_log(path, day, query, titles):
    rows = (f'2024-01-0{day},u{user},{query},"{title}"\n' for title in titles for user in range(3))
    path.write_text("time,user,query,title\n" + "".join(rows))
    return path


def find_secret(root):
    """Return the files that contain the secret, with Parquet decompressed."""

    def read_content(path):
        if path.suffix == ".parquet":
            return repr(pl.read_parquet(path).rows()).encode()
        return path.read_bytes()

    paths = (path for path in root.rglob("*") if path.is_file())
    return {str(path.relative_to(root)) for path in paths if SECRET.encode() in read_content(path).lower()}


@pytest.fixture
def logs(tmp_path):
    return (
        write_log(
            tmp_path / "old.csv",
            1,
            f"{SECRET} ladder",
            [f"Acme {n} ft. {SECRET} Ladder" for n in (4, 6)] + TITLES,
        ),
        write_log(tmp_path / "new.csv", 2, "step stool", ["Acme 2 ft. Step Stool", "Corva Oak Step Stool"]),
    )


def test_forgotten_text_is_in_no_file_and_curation_survives(logs, tmp_path, monkeypatch):
    monkeypatch.setenv("ATTENTO_NEO4J_PAGE_CACHE", "64m")
    workspace = Workspace.open(tmp_path / "workspace")
    with open_graph(workspace) as graph, Attento(workspace.root) as client:
        client.build(*logs)
        stool_id = client.concept("step stools").id
        client.curation.rename(stool_id, "footstools")
        graph.write("CREATE CONSTRAINT note_key FOR (n:Note) REQUIRE n.key IS UNIQUE")
        graph.write(
            "MATCH (c:Concept) WHERE c.name CONTAINS $secret SET c.reviewer = 'ann' CREATE (), "
            "(:Note:`Odd label` {key: 1, bytes: $bytes, tags: [], at: point({x: 1, y: 2}), "
            "age: duration('P1M2D'), time: datetime('2024-03-01T10:00:00.123456789[Europe/Paris]')})"
            "-[:`ABOUT IT` {score: 0.5}]->(c)",
            secret=SECRET,
            bytes=b"\0\1",
        )
        curated = graph.read(CURATED)
        schema_query = "SHOW INDEXES YIELD name, state, type RETURN name, state, type ORDER BY name"
        schema = graph.read(schema_query)
        assert len(curated) == 1
        assert {path.split("/")[0] for path in find_secret(workspace.root)} >= {
            "inputs",
            "published",
            "neo4j",
        }

        # A curator commits during the first copy, and the build is killed at the commit point of the second.
        get_position, replace_data = LocalServer._get_log_position, LocalServer._replace_data
        positions = []

        def get_position_and_write(server):
            positions.append(get_position(server))
            if len(positions) == 1:
                graph.write("CREATE (:Late)")
            return positions[-1]

        def replace_data_and_exit(server):
            with monkeypatch.context() as patch:
                patch.setattr(type(server.process), "finish_replacement", lambda _: None)
                replace_data(server)
            raise SystemExit

        with monkeypatch.context() as patch:
            patch.setattr(LocalServer, "_get_log_position", get_position_and_write)
            patch.setattr(LocalServer, "_replace_data", replace_data_and_exit)
            with pytest.raises(SystemExit):
                client.build(forget_before=date(2024, 1, 2))
        assert len(positions) == 4

        assert graph.read(CURATED) == curated
        assert graph.read(schema_query) == schema
        assert graph.read("MATCH (n) WHERE n:Late OR size(labels(n)) = 0 RETURN count(n)")[0][0] == 2
        assert SECRET not in repr(graph.read("MATCH (n) RETURN n, [(n)-[r]->() | r]")).lower()
        assert client.concept("footstools").id == stool_id
    assert find_secret(workspace.root) == set()
    assert not (workspace.neo4j / "scratch").exists()


def test_removal_erases_once_and_names_what_remains(graph, logs, tmp_path):
    root = graph.workspace.root
    with Attento() as client:
        client.build(*logs)
        ladder_id = client.concept(f"{SECRET} ladders").id
        backup = database.create_backup(tmp_path, root)
        replaced = database.restore_backup(backup.path, root).replaced_directory
        (root / "indexes" / ".killed.partial").write_text(SECRET)
        remove_inputs(root, ["old.csv"])
        report = json.loads(run_attento("build", "--json").stdout)
        assert " ".join(report) == "files nodes edges documents changes forgotten_rows notes seconds"
        assert report["changes"]["documents_retired"] == 4
        notes = " ".join(report["notes"])
        assert "transaction logs" in notes
        assert str(replaced) in notes
        assert {path.split("/")[0] for path in find_secret(root)} == {replaced.name}
        assert not any("Deleted text" in note for note in client.build().notes)
        client.build(logs[0])
        assert client.concept(f"{SECRET} ladders").id == ladder_id
