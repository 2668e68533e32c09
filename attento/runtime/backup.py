"""Backup and restore of a workspace and its local graph as one zip file."""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from attento.errors import AttentoError
from attento.runtime.files import open_atomic_path, remove_path, translate_disk_errors
from attento.runtime.neo4j.local_server import LocalServer
from attento.runtime.neo4j.server_config import Ports
from attento.runtime.workspace import CONFIG_FILE, MANIFEST, RESTORE_MARKER, Workspace, check_format_version

FORMAT_VERSION = 1
_METADATA_FILE = "attento-backup.json"
_DUMP_FILE = "neo4j.dump"
_DIRECTORIES = ("inputs", "indexes", "models", "published")


def write_backup(workspace: Workspace, server: LocalServer | None, path: Path) -> None:
    """Omit the graph if `server` is None. An existing `path` is overwritten only if it is a backup."""
    if path.exists():
        check_backup(path)
    with (
        _lock_workspace(workspace) as staging,
        open_atomic_path(path) as temporary_path,
        zipfile.ZipFile(temporary_path, "w", strict_timestamps=False) as archive,
    ):
        archive.writestr(_METADATA_FILE, json.dumps({"format": FORMAT_VERSION}))
        files = sorted(file for name in _DIRECTORIES for file in (workspace.root / name).rglob("*"))
        for file in [workspace.root / MANIFEST, workspace.root / CONFIG_FILE, *files]:
            if file.is_file() and file.suffix != ".partial":
                archive.write(file, file.relative_to(workspace.root))
        if server:
            _dump_graph(server, staging)
            archive.write(staging / _DUMP_FILE, _DUMP_FILE)


def restore_workspace(
    workspace: Workspace, server: LocalServer | None, path: Path
) -> tuple[bool, Path | None]:
    """Return whether the graph was restored, and the directory with the replaced content, if any.

    Nothing is replaced until the whole backup has been extracted and its graph loaded.
    """
    root = workspace.root
    with _lock_workspace(workspace) as staging:
        with _open_backup(path) as archive:
            Workspace.from_manifest(path, archive.read(MANIFEST))
            if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(root).free:
                raise AttentoError(f"Not enough disk space in {root} to extract {path}: free some space.")
            archive.extractall(staging)
        (staging / MANIFEST).chmod(0o600)
        has_graph = server is not None and (staging / _DUMP_FILE).exists()
        if server and has_graph:
            loader = replace(server.process, home=staging / "neo4j")
            loader.write_config(Ports())
            loader.run_admin_command("database", "load", "neo4j", f"--from-path={staging}")
        else:
            (staging / "published").mkdir(exist_ok=True)
            (staging / "published" / "unfinished").touch()
        with server.pause_server() if server else nullcontext():
            (root / RESTORE_MARKER).touch()
            replaced = _swap_directories(root, staging, [*_DIRECTORIES, *(["neo4j/data"] if server else [])])
            (root / RESTORE_MARKER).unlink()
    return has_graph, replaced


def check_backup(path: Path) -> None:
    with _open_backup(path):
        pass


def _swap_directories(root: Path, staging: Path, directories: list[str]) -> Path | None:
    replaced = None
    if (root / CONFIG_FILE).exists() or any(any((root / directory).glob("*")) for directory in directories):
        replaced = Path(tempfile.mkdtemp(dir=root, prefix=f"before-restore-{datetime.now(UTC):%Y%m%d}-"))
        shutil.copy(root / MANIFEST, replaced)
        if (root / CONFIG_FILE).exists():
            (root / CONFIG_FILE).rename(replaced / CONFIG_FILE)
    if (staging / CONFIG_FILE).exists():
        (staging / CONFIG_FILE).rename(root / CONFIG_FILE)
    for directory in directories:
        if replaced and (root / directory).exists():
            (replaced / directory).parent.mkdir(exist_ok=True)
            (root / directory).rename(replaced / directory)
        remove_path(root / directory)
        (staging / directory).mkdir(parents=True, exist_ok=True)
        (staging / directory).chmod(0o700)
        (staging / directory).rename(root / directory)
    (staging / MANIFEST).replace(root / MANIFEST)
    return replaced


def _dump_graph(server: LocalServer, directory: Path) -> None:
    arguments = ("database", "dump", "neo4j", f"--to-path={directory}", "--overwrite-destination=true")
    with server.pause_server():
        try:
            server.process.run_admin_command(*arguments)
        except AttentoError:
            # Neo4j dumps only a store that was cleanly stopped.
            server.recover_store()
            server.process.run_admin_command(*arguments)


@contextmanager
def _lock_workspace(workspace: Workspace) -> Iterator[Path]:
    """Block builds and corrections, and yield an empty staging directory."""
    root, staging = workspace.root, workspace.cache / "backup"
    with workspace.acquire_build_lock(), workspace.create_lock("graph"), translate_disk_errors(root):
        remove_path(staging)
        staging.mkdir()
        yield staging
        # Not removed after a failure, since the error message may refer to a log in it.
        remove_path(staging)


@contextmanager
def _open_backup(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise AttentoError(f"There is no file {path}: pass a file written by `attento db backup`.")
    try:
        with zipfile.ZipFile(path) as archive:
            metadata = json.loads(archive.read(_METADATA_FILE))
            check_format_version(f"The backup {path}", metadata["format"], FORMAT_VERSION)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError) as error:
        raise AttentoError(f"{path} is corrupt or is not an Attento backup: pass another file.") from error
