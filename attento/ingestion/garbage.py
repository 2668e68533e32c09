"""Garbage collection in the inputs directory. A file is deleted only if it was marked as disposable.

A file is marked before it is staged, and before a commit drops its last reference. Being absent from the
manifest is not enough, since the manifest may be missing or stale.
"""

import re
from collections.abc import Collection
from pathlib import Path

from attento.runtime.files import remove_partial_files, remove_path

_MARKER_SUFFIX = ".disposable"
_ROWS_FILE = re.compile(r"[0-9a-f]{32}\.parquet")


def mark_disposable(path: Path) -> None:
    """Let `collect_garbage` delete `path`, unless the manifest references it by then."""
    _get_marker(path).touch()


def collect_garbage(directory: Path, referenced_names: Collection[str]) -> None:
    for marker in directory.glob(f".*{_MARKER_SUFFIX}"):
        name = marker.name[1:].removesuffix(_MARKER_SUFFIX)
        if name not in referenced_names:
            (directory / name).unlink(missing_ok=True)
        marker.unlink()
    remove_partial_files(directory)
    # Release 0.1.0 staged its batches in directories with random hidden names.
    for path in directory.glob(".????????/0.parquet"):
        remove_path(path.parent)


def list_orphans(directory: Path, referenced_names: Collection[str]) -> list[Path]:
    """Return the row files that are neither referenced nor disposable, oldest first."""
    paths = (path for path in directory.glob("*.parquet") if _ROWS_FILE.fullmatch(path.name))
    orphans = (path for path in paths if path.name not in referenced_names and not _get_marker(path).exists())
    return sorted(orphans, key=lambda path: (path.stat().st_mtime_ns, path.name))


def _get_marker(path: Path) -> Path:
    return path.with_name(f".{path.name}{_MARKER_SUFFIX}")
