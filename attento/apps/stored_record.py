"""Serialization of a dataclass of arrays, matrices, string lists and scalars as an index file.

Each field declares its stored name, as in `idf: Annotated[Array, "weights"]`, so that renaming the field does
not change the file. A field may be another such dataclass, or None. A `dict[str, int]` field must number its
keys in order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from scipy import sparse

from attento.apps.index_file import IndexFile, Part, write_index

T = TypeVar("T")


def write_record(path: Path, version: int, record: object) -> None:
    parts: dict[str, Part] = {}
    metadata: dict[str, Any] = {}

    def add_value(name: str, value: Any) -> None:
        if is_dataclass(value):
            for attribute, stored_name, _ in _iterate_fields(value):
                add_value(f"{name}.{stored_name}", getattr(value, attribute))
        elif value is None or isinstance(value, str | int | float):
            metadata[name] = value
        else:
            parts[name] = list(value) if isinstance(value, dict) else value

    add_value("", record)
    write_index(path, version, parts, metadata)


def read_record(path: Path, version: int, record_type: type[T]) -> T:
    index = IndexFile(path, version)

    def read_value(name: str, type_: Any) -> Any:
        if name in index.metadata:
            return index.metadata[name]
        if type(None) in get_args(type_):
            type_ = get_args(type_)[0]
        if is_dataclass(type_) and isinstance(type_, type):
            return type_(*(read_value(f"{name}.{key}", hint) for _, key, hint in _iterate_fields(type_)))
        if get_origin(type_) is dict:
            return index.get_strings(name).build_row_index()
        if get_origin(type_) is Sequence:
            # The garbage collector scans a list of millions at every full pass, and a tuple of strings once.
            return tuple(index.get_strings(name).to_list())
        return index.get_matrix(name) if type_ is sparse.csr_array else index.get_array(name)

    record: T = read_value("", record_type)
    return record


def _iterate_fields(record: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield the attribute name, stored name and type of each field of a dataclass or of its instance."""
    for field in fields(record):
        type_, stored_name = get_args(field.type)
        yield field.name, stored_name, type_
