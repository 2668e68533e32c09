"""Starting, stopping, backing up and restoring a workspace's database."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from attento.cypher.browser.guide import render_browser_pages
from attento.cypher.connection import open_graph
from attento.errors import AttentoError
from attento.ingestion.manifest import read_manifest
from attento.runtime.backup import check_backup, restore_workspace, write_backup
from attento.runtime.neo4j.connection import Connection
from attento.runtime.neo4j.local_server import LocalServer
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace


@dataclass(frozen=True, slots=True)
class DatabaseStatus:
    connection: Connection | None
    """None while the local server is not running."""
    is_pinned: bool = False
    """Whether the local server keeps running after the last command that uses it."""


@dataclass(frozen=True, slots=True)
class Backup:
    path: Path
    has_graph: bool
    """False with NEO4J_URI: an external server is backed up separately, and a build rewrites the graph."""
    replaced_directory: Path | None = None
    """After a restore, the directory that contains the workspace's previous content."""


def start_database(
    workspace: Path | str = ".attento", progress: Progress = ignore_progress
) -> DatabaseStatus:
    """Start the local server and keep it running until `stop_database`."""
    server = _require_local_server(Workspace.open(workspace), progress)
    with server.acquire_server():
        connection = server.get_connection()
        server.pin_server()
    return DatabaseStatus(connection, is_pinned=True)


def stop_database(workspace: Path | str = ".attento") -> DatabaseStatus:
    """Stop the local server now, or else as soon as the last command that uses it ends."""
    server = _require_local_server(Workspace.open(workspace, create=False), ignore_progress)
    server.unpin_server()
    server.stop_if_unused()
    return get_database_status(workspace)


def get_database_status(workspace: Path | str = ".attento") -> DatabaseStatus:
    """Start no server. Raise `AttentoError` if an external server is unreachable."""
    opened = Workspace.open(workspace, create=False)
    if server := _get_local_server(opened, ignore_progress):
        if server.process.find_process() is None:
            return DatabaseStatus(None)
        return DatabaseStatus(server.process.get_connection(), server.is_pinned)
    with open_graph(opened) as graph:
        return DatabaseStatus(graph.connection)


def create_backup(
    path: Path | str = ".", workspace: Path | str = ".attento", progress: Progress = ignore_progress
) -> Backup:
    """Write one file, named by timestamp if `path` is a directory. A running local server is paused."""
    opened, path = Workspace.open(workspace, create=False), Path(path)
    if path.is_dir():
        path /= f"attento-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if path.exists():
        # A workspace that has lost its manifest must not overwrite the backup that would repair it.
        read_manifest(opened.inputs)
    server = _get_local_server(opened, progress)
    write_backup(opened, server, path)
    return Backup(path, has_graph=server is not None)


def restore_backup(
    path: Path | str, workspace: Path | str = ".attento", progress: Progress = ignore_progress
) -> Backup:
    """Restore into a new or existing workspace, whose previous content is moved to a subdirectory."""
    path = Path(path)
    check_backup(path)
    opened = Workspace.open(workspace, for_restore=True)
    return Backup(path, *restore_workspace(opened, _get_local_server(opened, progress), path))


def _get_local_server(workspace: Workspace, progress: Progress) -> LocalServer | None:
    settings = Settings.load()
    return None if settings.neo4j_uri else LocalServer(workspace, settings, progress, render_browser_pages())


def _require_local_server(workspace: Workspace, progress: Progress) -> LocalServer:
    if not (server := _get_local_server(workspace, progress)):
        raise AttentoError("NEO4J_URI points to an external server: unset it to start or stop the local one.")
    return server
