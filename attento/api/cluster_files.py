"""Reads labeled or unlabeled clusters: JSON Lines of `{queries, titles}`, or one JSON array of the same."""

import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import orjson
import webencodings

from attento.errors import AttentoError
from attento.ingestion.formats.table import UnreadableFileError
from attento.ingestion.formats.text import open_bytes
from attento.miners.cluster import Cluster
from attento.miners.gctsp.labels import ROLES, Example

MAX_BYTES = 1 << 30
_PLURAL_KEYS = dict(
    zip(("query", "title", "trigger", "entity", "location"), ("queries", "titles", *ROLES), strict=True)
)


def read_examples(path: Path) -> list[Example]:
    """`-` is standard input. Any error rejects the document file, since results match lines by position."""
    name = "Standard input" if str(path) == "-" else str(path)
    try:
        return [_parse_example(value, position) for position, value in _iterate_values(_read_text(path))]
    except UnreadableFileError as error:
        raise AttentoError(f"{name} {error}.") from None


def is_cluster_file(path: Path) -> bool:
    """Return whether `path` contains clusters rather than a log."""
    if str(path) == "-":
        return True
    try:
        with open_bytes(path) as file:
            start = file.read(1 << 16).replace(b"\0", b"")
    except (OSError, EOFError, zlib.error):
        return False
    return bool(re.search(rb'(?i)[{,]\s*"\s*(queries|titles|phrase)\s*"\s*:', start))


def _read_text(path: Path) -> str:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else open_bytes(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise UnreadableFileError("is larger than 1 GB: split it")
        text: str = webencodings.decode(content, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise UnreadableFileError("is not UTF-8 text: save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is corrupt"
        raise UnreadableFileError(f"cannot be read ({cause.lower()}): check the path and the file") from None
    return text


def _iterate_values(text: str) -> Iterator[tuple[str, Any]]:
    if re.match(r"\s*(\[|\{[ \t]*\r?\n)", text):
        document = _parse_json(text, 1)
        items = document if isinstance(document, list) else [document]
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if (line := line.strip().removesuffix(",")) and not line.startswith(("//", "```")):
            yield f"line {number}", _parse_json(line, number)


def _parse_json(text: str, first_line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise UnreadableFileError(
            f"is not valid JSON at line {first_line + error.lineno - 1}: "
            'write a line such as {"queries": ["..."], "titles": ["..."]} for each cluster'
        ) from None


def _parse_example(value: Any, position: str) -> Example:
    fields = {key.strip().lower(): field for key, field in value.items()} if isinstance(value, dict) else {}
    record = {_PLURAL_KEYS.get(key, key): field for key, field in fields.items()}
    if (record and not record.keys() & {"queries", "titles"}) or not isinstance(value, dict):
        raise UnreadableFileError(f"has neither `queries` nor `titles` at {position}: give one or both")
    if not isinstance(phrase := record.get("phrase"), str | None):
        raise UnreadableFileError(f"has a `phrase` that is not a string at {position}: put it in quotes")
    queries, titles, *elements = (_get_texts(record, key, position) for key in ("queries", "titles", *ROLES))
    return Example(Cluster(queries, titles), phrase, tuple(elements) if record.keys() & set(ROLES) else None)


def _get_texts(record: dict[str, Any], key: str, position: str) -> tuple[str, ...]:
    value = record.get(key)
    items = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
    if any(isinstance(item, dict | list | bool) for item in items):
        raise UnreadableFileError(f"has `{key}` that are not strings at {position}: write a list of strings")
    return tuple(text for item in items if (text := str(item).strip()))
