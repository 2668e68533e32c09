"""The files of one command, with directories and globs expanded."""

import glob
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from attento.errors import AttentoError
from attento.ingestion.options import InputType, ReadOptions

_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".gz"}
_SUFFIXES |= {".xml", ".rss", ".atom", ".wxr", ".ttl", ".nt", ".rdf", ".jsonld"}


@dataclass(frozen=True)
class SourceFile:
    path: Path
    input_type: InputType | None  # None: a log or a documents table, detected from the columns
    options: ReadOptions


@dataclass(frozen=True)
class SourceFiles:
    """Each entry is a file, a directory or a glob."""

    files: Sequence[Path | str] = ()
    documents: Sequence[Path | str] = ()
    entities: Sequence[Path | str] = ()
    categories: Sequence[Path | str] = ()
    options: ReadOptions = field(default_factory=ReadOptions)

    def __iter__(self) -> Iterator[SourceFile]:
        options = self.options
        for input_type, entries in (
            (None, self.files),
            (InputType.DOCUMENTS, self.documents),
            (InputType.ENTITIES, self.entities),
            (InputType.CATEGORIES, self.categories),
        ):
            for entry in [entries] if isinstance(entries, str | Path) else entries:
                for path in _expand_path(Path(entry).expanduser()):
                    yield SourceFile(path, input_type, options)
            if entries:  # overrides by position apply only to the first input type given
                by_header = (text for text in options.columns if not text.partition("=")[2].strip().isdigit())
                options = replace(options, columns=tuple(by_header))


def _expand_path(entry: Path) -> list[Path]:
    if entry.is_file():
        return [entry]
    if entry.is_dir():
        if paths := [path for path in sorted(entry.rglob("*")) if _is_data_file(path, entry)]:
            return paths
        raise AttentoError(f"{entry} contains no CSV, JSON, XML, SKOS, Parquet or xlsx file: check its path.")
    if entry.exists():
        raise AttentoError(f"{entry} is a pipe or a device: save its contents to a file and pass that.")
    matches = sorted(glob.glob(str(entry), recursive=True))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    if not matches:
        raise AttentoError(f"There is no file {entry}: check its path.")
    return list(dict.fromkeys(path for match in matches for path in _expand_path(Path(match))))


def _is_data_file(path: Path, directory: Path) -> bool:
    """Exclude hidden files, Excel lock files and Spark marker files."""
    is_hidden = any(part.startswith((".", "~$", "_")) for part in path.relative_to(directory).parts)
    return not is_hidden and path.suffix.lower() in _SUFFIXES and path.is_file()
