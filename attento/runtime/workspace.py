"""The directory that stores one ontology's inputs, caches and local database."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from attento.errors import AttentoError
from attento.runtime.files import translate_disk_errors, write_atomically

FORMAT_VERSION = 1
MANIFEST = "workspace.json"
CONFIG_FILE = "config.toml"
RESTORE_MARKER = "half-restored"
_DIRECTORIES = ("inputs", "cache", "indexes", "models", "published", "neo4j", "locks")


@dataclass(frozen=True, slots=True)
class Workspace:
    root: Path
    id: str
    salt: bytes = field(repr=False)
    """The secret salt for hashing user ids."""

    @classmethod
    def open(cls, root: Path | str, *, create: bool = True, for_restore: bool = False) -> "Workspace":
        """Open the workspace at `root`. If it does not exist, create it, or raise if `create` is false."""
        root = Path(root).expanduser().resolve()
        if (root / RESTORE_MARKER).exists() and not for_restore:
            raise AttentoError(f"A restore into {root} is incomplete: run `attento db restore` again.")
        if not (root / MANIFEST).exists():
            if (root / "inputs" / "manifest.json").exists() and (root / "locks").exists():
                raise AttentoError(
                    f"{root / MANIFEST} is missing, and the stored inputs need its salt: copy that file back "
                    "from a backup, or restore the backup into a new directory."
                )
            if not create:
                raise AttentoError(
                    f"There is no workspace at {root}: run `attento build` first, or set --workspace."
                )
            _create_workspace(root)
        with translate_disk_errors(root):
            workspace = cls.from_manifest(root, (root / MANIFEST).read_bytes())
            for directory in _DIRECTORIES:
                (root / directory).mkdir(mode=0o700, exist_ok=True)
        return workspace

    @classmethod
    def from_manifest(cls, root: Path, manifest: bytes) -> "Workspace":
        try:
            fields = json.loads(manifest)
            check_format_version(f"The workspace {root}", fields["format"], FORMAT_VERSION)
            return cls(root, fields["id"], bytes.fromhex(fields["salt"]))
        except (ValueError, KeyError, TypeError) as error:
            raise AttentoError(
                f"{root / MANIFEST} is corrupt or is not an Attento manifest: "
                "restore a backup into a new directory, or choose another --workspace."
            ) from error

    @property
    def inputs(self) -> Path:
        return self.root / "inputs"

    @property
    def cache(self) -> Path:
        """Recomputable results, excluded from backups."""
        return self.root / "cache"

    @property
    def text_cache(self) -> Path:
        return self.cache / "texts.sqlite"

    @property
    def indexes(self) -> Path:
        return self.root / "indexes"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def published(self) -> Path:
        """The last mined graph, the ids of earlier graphs, and the corrections."""
        return self.root / "published"

    @property
    def neo4j(self) -> Path:
        return self.root / "neo4j"

    def create_lock(self, name: str) -> FileLock:
        """Return an OS-level lock, which is released if its process is killed."""
        return FileLock(self.root / "locks" / f"{name}.lock", thread_local=False)

    @contextmanager
    def acquire_build_lock(self) -> Iterator[None]:
        """Acquire the lock that spans a build, backup or restore; raise if it is already acquired."""
        try:
            acquired_lock = self.create_lock("build").acquire(blocking=False)
        except Timeout:
            raise AttentoError(
                f"Another build, backup or restore is running in {self.root}: wait until it ends."
            ) from None
        with acquired_lock:
            yield


def check_format_version(resource_name: str, version: int, max_version: int) -> None:
    if version > max_version:
        raise AttentoError(
            f"{resource_name} has format {version}, but this Attento reads up to format {max_version}: "
            "upgrade Attento."
        )


def _create_workspace(root: Path) -> None:
    with translate_disk_errors(root):
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(root / ".create.lock"):
            if (root / MANIFEST).exists():
                return
            if existing := [directory for directory in _DIRECTORIES if (root / directory).exists()]:
                raise AttentoError(
                    f"{root} is not a workspace and already contains `{existing[0]}`: "
                    "choose a new or empty directory with --workspace."
                )
            if all(path.name == ".create.lock" for path in root.iterdir()):
                root.chmod(0o700)
                write_atomically(root / ".gitignore", "*\n")
            fields = {"format": FORMAT_VERSION, "id": secrets.token_hex(8), "salt": secrets.token_hex(16)}
            write_atomically(root / MANIFEST, json.dumps(fields, indent=2) + "\n")
