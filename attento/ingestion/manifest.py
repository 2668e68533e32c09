"""The manifest: a workspace's inputs, in the order in which they were added."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, with_config

from attento.errors import AttentoError
from attento.ingestion.garbage import list_orphans
from attento.ingestion.options import InputType
from attento.runtime.files import write_atomically
from attento.runtime.workspace import check_format_version

FORMAT_VERSION = 1
FILE_NAME = "manifest.json"
ID_LENGTH = 12
SEARCH_CONSOLE = "search-console"
# The counters of BigQuery, Spark and Hive, and explicit shard numbers.
_SHARD_NUMBER = re.compile(r"(?i)(?:(?<!\d)0000\d{8}|(?:shard|chunk)[-_ ]?\d{1,5}|part[-_]?\d{3,5})(?!\d)")
_STORED_KEYS = {
    "path": "path", "input_type": "kind", "digest": "digest", "original_row_count": "rows_added",
    "file_digest": "bytes_digest", "stored_digest": "stored", "row_count": "rows",
    "header_signature": "shape", "commit_number": "call", "overwrites_days": "restates_days",
    "first_day": "first_day", "last_day": "last_day", "superseded_digests": "supersedes",
    "replaced_names": "replaced", "retention_start": "kept_from", "source": "source",
    "is_aggregated": "aggregated", "has_documents": "has_documents", "covered_days": "covered_days",
    "hosts": "hosts", "segment_signature": "segment_signature",
}  # fmt: skip


@with_config(ConfigDict(alias_generator=_STORED_KEYS.__getitem__))
@dataclass(frozen=True)
class InputEntry:
    path: str
    input_type: InputType
    digest: str  # of the cleaned rows, as they were added
    original_row_count: int
    file_digest: str  # of the source file's bytes; empty in a recovered input
    stored_digest: str  # of the rows that are currently stored
    row_count: int
    header_signature: str  # equal for the files that one tool exports
    commit_number: int  # equal for the files that were added together
    overwrites_days: bool = False  # Search Console revises past days, so a later export overrides an earlier
    first_day: str | None = None
    last_day: str | None = None
    superseded_digests: tuple[str, ...] = ()
    replaced_names: tuple[str, ...] = ()  # the values of `--replace` that selected the superseded inputs
    retention_start: str | None = None  # the rows before this day were deleted
    source: str | None = None  # the id of a known format
    is_aggregated: bool = False  # a report that its vendor has anonymized
    has_documents: bool = False
    covered_days: tuple[str, ...] = ()  # if `overwrites_days`: the days with any row, stored or not
    hosts: tuple[str, ...] = ()  # of a Search Console export's property and URLs
    segment_signature: str | None = None  # equal for the inputs whose `segment` columns are comparable

    @property
    def id(self) -> str:
        return self.digest[:ID_LENGTH]

    @property
    def export_path(self) -> str:
        """The path without its shard number, which is equal for the shards of one export."""
        return _SHARD_NUMBER.sub("*", self.path)

    @property
    def rows_file(self) -> str:
        return f"{self.stored_digest}.parquet"

    @property
    def rejects_file(self) -> str:
        return f"{self.id}.rejects.csv"


@dataclass(frozen=True)
class Manifest:
    inputs: tuple[InputEntry, ...] = ()
    retention_cutoff: date | None = None  # rows before this day are never stored
    is_erasure_pending: bool = False  # rows were deleted, but derived files may still contain their text

    @property
    def referenced_names(self) -> set[str]:
        return {name for entry in self.inputs for name in (entry.rows_file, entry.rejects_file)}


class UnreadableManifestError(AttentoError):
    """The manifest is missing or damaged."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(
            f"{path} is {problem}, but the stored rows are intact: copy that file back, "
            "run `attento db restore`, or run `attento inputs recover` to list the rows again."
        )


def read_manifest(directory: Path) -> Manifest:
    path = directory / FILE_NAME
    if not path.exists():
        if list_orphans(directory, ()):
            raise UnreadableManifestError(path, "missing")
        return Manifest()
    try:
        stored = json.loads(path.read_bytes())
        check_format_version(f"The list of inputs {path}", stored["format"], FORMAT_VERSION)
        records = [_infer_missing_keys(record) | record for record in stored["inputs"]]
        inputs = TypeAdapter(tuple[InputEntry, ...]).validate_python(records)
        # Release 0.1.0 stored the cutoff only in the inputs that lost rows, and erased nothing else.
        last_start = max(filter(None, (entry.retention_start for entry in inputs)), default=None)
        cutoff = stored.get("forget_before", last_start)
        is_pending = bool(stored.get("erasure_pending", last_start))
        return Manifest(inputs, date.fromisoformat(cutoff) if cutoff else None, is_pending)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UnreadableManifestError(path, "damaged") from None


def write_manifest(directory: Path, manifest: Manifest) -> None:
    stored = {
        "format": FORMAT_VERSION,
        "forget_before": manifest.retention_cutoff and manifest.retention_cutoff.isoformat(),
        "erasure_pending": manifest.is_erasure_pending,
        "inputs": [{key: getattr(e, name) for name, key in _STORED_KEYS.items()} for e in manifest.inputs],
    }
    write_atomically(directory / FILE_NAME, json.dumps(stored, indent=2) + "\n")


def _infer_missing_keys(record: dict[str, Any]) -> dict[str, Any]:
    """Return the keys that release 0.1.0 did not store."""
    headers = set(record["shape"].split())
    is_search_console = record.get("restates_days") or "topqueries" in headers
    return {
        "source": SEARCH_CONSOLE if is_search_console else None,
        "aggregated": bool(is_search_console),
        "has_documents": "url" in headers,
    }


def find_input(inputs: Sequence[InputEntry], name: str) -> InputEntry:
    """Return the input whose id, source path or file name is `name`."""
    path = str(Path(name).expanduser().resolve())
    matches = (
        [entry for entry in inputs if len(name) >= ID_LENGTH // 2 and entry.digest.startswith(name)]
        or [entry for entry in inputs if entry.path == path]
        or [entry for entry in inputs if Path(entry.path).name == name]
    )
    if not matches:
        raise AttentoError(f"The workspace has no input {name}: `attento inputs list` shows its inputs.")
    if len(matches) > 1:
        raise AttentoError(f"{len(matches)} inputs came from {name}: pass an id from `attento inputs list`.")
    return matches[0]
