"""Application indexes, loaded lazily and reloaded after a build replaces them."""

import threading
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

from attento.apps.application import APPLICATIONS, Application
from attento.apps.index_file import (
    CorruptIndexError,
    translate_index_errors,
    translate_unverified_index_errors,
)
from attento.errors import AttentoError
from attento.nlp.models import TextModels

T = TypeVar("T")
FileVersion = tuple[int, int, int]


class IndexCache:
    """An index is a file or directory in `workspace.indexes`, which a build must replace by renaming."""

    def __init__(self, directory: Path, models: TextModels) -> None:
        self._directory, self.models = directory, models
        self._locks: dict[str, threading.Lock] = {}
        self._loaded: dict[str, tuple[FileVersion, Any]] = {}
        self._corrupt_versions: dict[str, FileVersion] = {}

    def get_service(self, application: Application[T]) -> T:
        name = application.name
        path = self._directory / name
        with self._locks.setdefault(name, threading.Lock()):
            version, loaded = _get_file_version(path), self._loaded.get(name)
            if version is not None and (loaded is None or loaded[0] != version):
                loaded = self._loaded[name] = version, self._load_service(application, version)
        # A directory is briefly missing while it is replaced; the previously loaded index serves meanwhile.
        if loaded is None:
            raise AttentoError(f"This workspace has no {name} index yet: run `attento build`.")
        return cast("T", loaded[1])

    def preload_service(self, name: str) -> None:
        """Load the index of the registered application `name`, and the models that it uses."""
        application = APPLICATIONS[name]
        with self.translate_errors(name):
            application.warm_up_service(self.get_service(application), self.models)

    def translate_errors(self, *names: str) -> AbstractContextManager[None]:
        """Enclose each use of the services `names`, to report damage that loading cannot detect."""
        return translate_unverified_index_errors(*(self._directory / name for name in names))

    def get_file_versions(self) -> dict[str, FileVersion | None]:
        """Return an entry for each application, or none if the workspace has a graph but no indexes."""
        versions = {name: _get_file_version(self._directory / name) for name in APPLICATIONS.names}
        return versions if any(versions.values()) else {}

    def _load_service(self, application: Application[T], version: FileVersion) -> T:
        """A corrupt file is read once, not in every request."""
        path = self._directory / application.name
        if self._corrupt_versions.get(path.name) == version:
            raise CorruptIndexError(path.name)
        try:
            with translate_index_errors(path):
                return application.load_service(path, self.models)
        except CorruptIndexError as error:
            if not isinstance(error.__cause__, OSError):
                self._corrupt_versions[path.name] = version
            raise

    def get_version(self) -> frozenset[FileVersion | None]:
        return frozenset(map(_get_file_version, self._directory.glob("[!.]*")))


def _get_file_version(path: Path) -> FileVersion | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
