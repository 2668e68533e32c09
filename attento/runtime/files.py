"""Atomic file writes, and translation of disk errors."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attento.errors import AttentoError


@contextmanager
def open_atomic_path(path: Path) -> Iterator[Path]:
    """Yield an owner-only temporary file that replaces `path` if the block succeeds."""
    with translate_disk_errors(path):
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")
        os.close(descriptor)
        temporary_path = Path(name)
        try:
            yield temporary_path
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())
            temporary_path.replace(path)
        finally:
            temporary_path.unlink(missing_ok=True)


def sync_directory(directory: Path) -> None:
    """Flush every file under `directory` to the disk."""
    for path in directory.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())


def write_atomically(path: Path, content: bytes | str) -> None:
    with open_atomic_path(path) as temporary_path:
        temporary_path.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def translate_disk_errors(path: Path) -> Iterator[None]:
    """Raise `AttentoError` if the disk is full or `path` is not writable."""
    try:
        yield
    except Exception as error:
        code = getattr(error, "errno", None)
        # Libraries written in Rust report only the OS error message, without errno.
        if code in (errno.ENOSPC, errno.EDQUOT) or os.strerror(errno.ENOSPC) in str(error):
            raise create_disk_full_error(path) from error
        if code in (errno.EACCES, errno.EROFS, errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST):
            raise AttentoError(
                f"Cannot write {path} ({os.strerror(code).lower()}): choose a writable path."
            ) from error
        raise


def create_disk_full_error(path: Path) -> AttentoError:
    return AttentoError(f"The disk that contains {path} is full: free some space and run the command again.")


def remove_partial_files(directory: Path) -> None:
    """Remove the temporary files of killed writers. The caller must exclude all other writers."""
    for path in directory.glob(".*.partial"):
        remove_path(path)


def remove_path(path: Path) -> None:
    """Remove a file or a directory, if it exists."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
