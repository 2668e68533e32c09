import zipfile

import pytest

from attento.api import database
from attento.api.curation import Curation
from attento.cypher.publisher import publish_ontology
from attento.errors import AttentoError
from attento.runtime.workspace import Workspace
from tests.cypher.sample_graphs import dump_content, make_shop_ontology


def test_build_restores_graph_on_external_server(graph, tmp_path):
    publish_ontology(graph, make_shop_ontology())
    Curation(graph).reject("borer")
    expected, root = dump_content(graph), graph.workspace.root
    backup = database.create_backup(tmp_path / "backup.zip", root)
    graph.write("MATCH (n) DETACH DELETE n")
    (graph.workspace.published / "corrections.json").unlink()
    assert not database.restore_backup(backup.path, root).has_graph
    publish_ontology(graph, make_shop_ontology())
    assert dump_content(graph) == expected


def test_invalid_backups_are_rejected_without_data_loss(workspace, tmp_path):
    (workspace.inputs / "day").write_text("some rows")
    content = database.create_backup(tmp_path, workspace.root).path.read_bytes()
    (tmp_path / "truncated").write_bytes(content[:-30])
    (tmp_path / "flipped").write_bytes(content.replace(b"some rows", b"same rows"))
    with zipfile.ZipFile(tmp_path / "newer", "w") as newer:
        newer.writestr("attento-backup.json", '{"format": 2}')
    for name, message in {
        "truncated": "corrupt",
        "flipped": "corrupt",
        "newer": "upgrade",
        "no": "no file",
    }.items():
        with pytest.raises(AttentoError, match=message):
            database.restore_backup(tmp_path / name, workspace.root)
    with pytest.raises(AttentoError, match="pass another file"):
        database.create_backup(workspace.inputs / "day", workspace.root)
    assert (Workspace.open(workspace.root).inputs / "day").read_text() == "some rows"
