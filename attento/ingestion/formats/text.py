"""Decompression and decoding of text files."""

import codecs
import gzip
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import webencodings

from attento.ingestion.formats.table import UnreadableFileError

BLOCK_BYTES = 16 << 20
MAX_BLOCK_LINES = 1 << 19
MAX_LINE_LENGTH = 16 << 20
CHUNK_BYTES = 1 << 20
_HEAD_LINES = 1000


@dataclass(frozen=True)
class TextHead:
    """The start of a file, from its first line that is not blank. The last line may be truncated."""

    first_line: int
    lines: list[str]


def open_bytes(path: Path) -> io.BufferedIOBase:
    with path.open("rb") as file:
        return gzip.open(path) if file.read(2) == b"\x1f\x8b" else path.open("rb")


def read_text_chunks(path: Path, encoding: str, chunk_bytes: int = CHUNK_BYTES) -> Iterator[str]:
    """Yield the decoded text, with every line break as a newline."""
    newline_decoder = io.IncrementalNewlineDecoder(None, translate=True)
    with open_bytes(path) as file:
        chunks = iter(lambda: file.read(chunk_bytes), b"")
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
        yield from map(newline_decoder.decode, webencodings.iter_decode(chunks, codec, errors="strict")[0])


def read_text_blocks(path: Path, encoding: str) -> Iterator[str]:
    """Yield blocks of whole lines, each block without its final newline."""
    remainder = ""
    for text in read_text_chunks(path, encoding, BLOCK_BYTES):
        block, newline, remainder = (remainder + text).rpartition("\n")
        if len(remainder) > MAX_LINE_LENGTH:
            raise UnreadableFileError("has a line of over 16 million characters: write one record a line")
        if newline:
            yield from _split_block(block)
    if remainder:
        yield remainder


def _split_block(block: str) -> Iterator[str]:
    """Bisect `block` down to `MAX_BLOCK_LINES`, since a parsed line takes memory even if it is empty."""
    if block.count("\n") < MAX_BLOCK_LINES:
        yield block
        return
    middle = len(block) // 2
    index = max(block.rfind("\n", 0, middle), block.find("\n", middle))
    yield from _split_block(block[:index])
    yield from _split_block(block[index + 1 :])


def read_head(path: Path, encoding: str) -> TextHead:
    first_line, line_count, length, chunks = 1, 0, 0, list[str]()
    for chunk in read_text_chunks(path, encoding, 1 << 16):
        if not chunks:
            start = chunk.rfind("\n", 0, len(chunk) - len(chunk.lstrip())) + 1
            first_line += chunk.count("\n", 0, start)
            if not (chunk := chunk[start:]).strip():
                continue
        chunks.append(chunk)
        line_count, length = line_count + chunk.count("\n"), length + len(chunk)
        if line_count >= _HEAD_LINES or length > MAX_LINE_LENGTH:
            break
    if not chunks:
        raise UnreadableFileError("is empty: export it again")
    return TextHead(first_line, "".join(chunks).split("\n", _HEAD_LINES)[:_HEAD_LINES])


def read_text(path: Path, encoding: str, max_length: int, limit_message: str) -> str:
    """Return a whole document for a parser that cannot stream. A chunk of blank lines becomes one."""
    length, chunks = 0, []
    for chunk in read_text_chunks(path, encoding):
        chunks.append("\n" if len(chunk) > CHUNK_BYTES // 8 and chunk.isspace() else chunk)
        if (length := length + len(chunks[-1])) > max_length:
            raise UnreadableFileError(limit_message)
    return "".join(chunks)
