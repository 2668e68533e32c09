"""Environment variables and workspace file names, pinned as released in 0.1.0."""

import json
import zipfile
from pathlib import Path

import pytest
from pydantic import SecretStr

from attento import Attento, AttentoError
from attento.runtime.backup import restore_workspace, write_backup
from attento.runtime.neo4j.local_server import LocalServer
from attento.runtime.neo4j.server_config import Ports
from attento.runtime.progress import ignore_progress
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace

FIELDS_BY_VARIABLE = {
    "NEO4J_URI": "neo4j_uri",
    "NEO4J_USERNAME": "neo4j_username",
    "NEO4J_PASSWORD": "neo4j_password",
    "NEO4J_DATABASE": "neo4j_database",
    "ATTENTO_BROWSER_URL": "browser_url",
    "ATTENTO_NEO4J_HEAP": "neo4j_heap",
    "ATTENTO_NEO4J_PAGE_CACHE": "neo4j_page_cache",
    "ATTENTO_JAVA": "java",
    "ATTENTO_DOWNLOADS": "downloads",
    "ATTENTO_MAVEN_MIRROR": "maven_mirror",
    "ATTENTO_CONDA_CHANNEL": "conda_channel",
    "ATTENTO_TOKEN": "token",
}


@pytest.mark.parametrize(("variable", "field"), FIELDS_BY_VARIABLE.items())
def test_variable_sets_field_unless_an_argument_overrides_it(variable, field, monkeypatch):
    monkeypatch.setenv(variable, "7g")
    assert getattr(Settings.load(), field) in ("7g", Path("7g"), SecretStr("7g"))
    assert getattr(Settings(**{field: "8g"}), field) in ("8g", Path("8g"), SecretStr("8g"))


def test_unprefixed_variable_is_ignored(monkeypatch):
    monkeypatch.setenv("TOKEN", "unrelated")
    assert Settings.load().token is None


def test_invalid_value_error_names_the_variable(monkeypatch):
    monkeypatch.setenv("ATTENTO_NEO4J_HEAP", "large")
    with pytest.raises(AttentoError, match=r"^ATTENTO_NEO4J_HEAP is not valid: give a size"):
        Settings.load()


def test_workspace_variable_selects_the_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("ATTENTO_WORKSPACE", str(tmp_path))
    assert Attento().root == tmp_path.resolve()


def test_workspace_layout(tmp_path):
    Workspace.open(tmp_path)
    directories = {path.name for path in tmp_path.iterdir() if path.is_dir()}
    assert directories == {"inputs", "cache", "indexes", "models", "published", "neo4j", "locks"}
    assert list(json.loads((tmp_path / "workspace.json").read_text())) == ["format", "id", "salt"]


def test_local_server_files(tmp_path):
    server = LocalServer(Workspace.open(tmp_path), Settings(), ignore_progress, {})
    server.process.write_config(Ports(1, 2))
    server.pin_server()
    assert (tmp_path / "neo4j/ports.json").read_text() == '{"bolt": 1, "http": 2}'
    assert server.process.read_ports() == Ports(1, 2)
    assert (tmp_path / "neo4j/pinned").exists()

    marker = tmp_path / "neo4j/data/unborn"
    marker.parent.mkdir()
    marker.touch()
    (tmp_path / "neo4j/console.log").write_text("INFO  Started.")
    assert server.process.has_started()
    assert not marker.exists()


def test_backup_entries(tmp_path):
    workspace, path = Workspace.open(tmp_path / "source"), tmp_path / "backup.zip"
    entries = ["config.toml", "indexes/a", "inputs/a", "models/a", "published/a"]
    for name in [*entries, "cache/a"]:
        (workspace.root / name).touch()
    write_backup(workspace, None, path)
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["attento-backup.json", "workspace.json", *entries]
        assert archive.read("attento-backup.json") == b'{"format": 1}'
    restore_workspace(Workspace.open(tmp_path / "target"), None, path)
    assert (tmp_path / "target/published/unfinished").exists()
