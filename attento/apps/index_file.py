"""An index as one file of named arrays, replaced by an atomic rename and memory-mapped when opened.

The file contains the length of a JSON header, the header, then each array's bytes. Processes share the mapped
pages, and a reader keeps the file that it opened while a build replaces it. The header's `checksum` is the
CRC-32 of the rest of the header and of the arrays. Files of version 0.1.0 have none.
"""

import json
import mmap
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from scipy import sparse

from attento.errors import AttentoError
from attento.numeric.arrays import Array
from attento.runtime.files import open_atomic_path
from attento.runtime.workspace import check_format_version

Part: TypeAlias = Array | sparse.csr_array | Sequence[str]

_ALIGNMENT = 64
_LENGTH_BYTES = 8
_MAX_HEADER_BYTES = 1 << 26
_CHUNK_BYTES = 1 << 20
_DATA_ERRORS = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError)
"""What code raises when an index has missing or inconsistent values."""


class CorruptIndexError(AttentoError):
    def __str__(self) -> str:
        """The only argument is the name of the index."""
        return f"The {self.args[0]} index is corrupt or unreadable: run `attento build` to write it again."


class StringArray:
    """A list of strings, each decoded on access."""

    def __init__(self, content: Array, starts: Array) -> None:
        self._content, self._starts = content.data, starts

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._content[self._starts[row] : self._starts[row + 1]], "utf-8")

    def take_rows(self, rows: Iterable[int]) -> list[str]:
        return [self[row] for row in rows]

    def to_list(self) -> list[str]:
        return [str(self._content[start:end], "utf-8") for start, end in pairwise(self._starts.tolist())]

    def build_row_index(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self.to_list())}


class IndexFile:
    """Read-only arrays, and the JSON `metadata` that was written with them."""

    def __init__(self, path: Path, version: int) -> None:
        self._path = path
        with translate_index_errors(path), path.open("rb") as file:
            header = _read_header(file)
            start = file.seek(_align_size(file.tell()))
            # Read rather than mapped, so that the pages do not count toward this process's memory.
            chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
            checksum = header.pop("checksum", None)
            if checksum is not None and checksum != _compute_checksum(header, chunks):
                raise CorruptIndexError(path.name)
            check_format_version(f"The {path.name} index", header["version"], version)
            if header["version"] < version:
                raise AttentoError(f"An older Attento wrote the {path.name} index: run `attento build`.")
            self.metadata: dict[str, Any] = header["facts"]
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self._arrays: dict[str, Array] = {}
            for name, (dtype, shape, offset) in header["arrays"].items():
                if np.dtype(dtype).hasobject:
                    raise CorruptIndexError(path.name)
                self._arrays[name] = np.ndarray(shape, dtype, mapped, start + offset)

    def get_array(self, name: str) -> Array:
        with translate_index_errors(self._path):
            return self._arrays[name]

    def get_strings(self, name: str) -> StringArray:
        content, starts = self.get_array(f"{name}/content"), self.get_array(f"{name}/starts")
        if not _are_valid_offsets(starts, len(content)):
            raise CorruptIndexError(self._path.name)
        return StringArray(content, starts)

    def get_matrix(self, name: str) -> sparse.csr_array:
        data, columns, starts, shape = (
            self.get_array(f"{name}/{suffix}") for suffix in ("data", "columns", "starts", "shape")
        )
        with translate_index_errors(self._path):
            # SciPy's native code does not check bounds, so an invalid index would crash the process.
            has_valid_columns = not len(columns) or 0 <= columns.min() <= columns.max() < shape[1]
            if not (has_valid_columns and _are_valid_offsets(starts, len(columns))):
                raise CorruptIndexError(self._path.name)
            return sparse.csr_array((data, columns, starts), shape=tuple(shape.tolist()))


@contextmanager
def translate_index_errors(path: Path) -> Iterator[None]:
    """Raise `CorruptIndexError` for the errors of reading the index at `path`."""
    try:
        yield
    except (OSError, *_DATA_ERRORS) as error:
        raise CorruptIndexError(path.name) from error


@contextmanager
def translate_unverified_index_errors(*paths: Path) -> Iterator[None]:
    """Without a checksum, a damaged value surfaces only when a service uses it. With one, it is a bug."""
    try:
        yield
    except _DATA_ERRORS as error:
        if names := [path.name for path in paths if not _has_checksum(path)]:
            raise CorruptIndexError(" or ".join(names)) from error
        raise


def _has_checksum(path: Path) -> bool:
    with suppress(OSError, ValueError), path.open("rb") as file:
        return "checksum" in _read_header(file)
    return False


def _read_header(file: BinaryIO) -> Any:
    return json.loads(file.read(min(int.from_bytes(file.read(_LENGTH_BYTES), "little"), _MAX_HEADER_BYTES)))


def _compute_checksum(header: Mapping[str, Any], chunks: Iterable[bytes | memoryview]) -> int:
    checksum = zlib.crc32(json.dumps(header).encode())
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def _are_valid_offsets(starts: Array, length: int) -> bool:
    return bool(len(starts) and starts[0] == 0 and starts[-1] == length and (starts[:-1] <= starts[1:]).all())


def write_index(
    path: Path, version: int, parts: Mapping[str, Part], metadata: Mapping[str, Any] | None = None
) -> None:
    arrays = {name + key: array for name, part in parts.items() for key, array in _to_arrays(part).items()}
    layout, offset = {}, 0
    for name, array in arrays.items():
        layout[name] = array.dtype.str, array.shape, offset
        offset += _align_size(array.nbytes)
    header = {"version": version, "facts": dict(metadata or {}), "arrays": layout}
    checksum = _compute_checksum(header, _iterate_chunks(arrays.values()))
    encoded = json.dumps({**header, "checksum": checksum}).encode()
    with open_atomic_path(path) as temporary_path, temporary_path.open("wb") as file:
        file.write(len(encoded).to_bytes(_LENGTH_BYTES, "little") + encoded)
        file.write(bytes(-file.tell() % _ALIGNMENT))
        file.writelines(_iterate_chunks(arrays.values()))


def _iterate_chunks(arrays: Iterable[Array]) -> Iterator[bytes | memoryview]:
    """Yield the bytes of `arrays`, and the padding between them."""
    padding_size = 0
    for array in arrays:
        yield bytes(padding_size)
        yield np.ascontiguousarray(array).data if array.size else b""
        padding_size = -array.nbytes % _ALIGNMENT


def _to_arrays(part: Part) -> dict[str, Array]:
    if isinstance(part, np.ndarray):
        return {"": part}
    if isinstance(part, sparse.csr_array):
        # SciPy sorts a matrix in place when it needs to, which it cannot do once the matrix is mapped.
        matrix = part.copy()
        matrix.sum_duplicates()
        shape = np.array(matrix.shape)
        return {"/data": matrix.data, "/columns": matrix.indices, "/starts": matrix.indptr, "/shape": shape}
    encoded = [text.encode() for text in part]
    return {
        "/content": np.frombuffer(b"".join(encoded), np.uint8),
        "/starts": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
    }


def _align_size(size: int) -> int:
    return size + -size % _ALIGNMENT
