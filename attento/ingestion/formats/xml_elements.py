"""Streaming of an XML file's elements. No entity is expanded, and no other resource is opened."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from attento.ingestion.formats.table import UnreadableFileError
from attento.ingestion.formats.text import MAX_LINE_LENGTH, read_text_chunks

MAX_NESTING = 100
MAX_RECORD_LENGTH = MAX_LINE_LENGTH
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]"
)  # invalid in XML, yet usual in exported posts


@dataclass(frozen=True)
class XmlRecord:
    line: int
    element: Element  # tags keep their prefix, since feeds often omit its declaration
    ancestor_attributes: dict[str, str]


class _RecordParser:
    def __init__(self, is_record: Callable[[list[str], dict[str, str]], bool]) -> None:
        self.records: list[XmlRecord] = []
        self.first_line = 0  # the count of the blank lines before the document
        self._is_record = is_record
        self._tags: list[str] = []
        self._attributes: list[dict[str, str]] = []
        self._builder: TreeBuilder | None = None
        self._record_depth = self._record_line = self._pending_length = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start_element, self._end_element
        parser.EntityDeclHandler = self._reject_entity

    def parse_chunk(self, text: str, is_last: bool = False) -> None:
        position, record_line = self._parser.CurrentByteIndex, self._record_line
        try:
            self._parser.Parse(_CONTROL_CHARACTER.sub(" ", text), is_last)
        except expat.ExpatError as error:
            raise UnreadableFileError(
                f"has invalid XML on line {error.lineno + self.first_line} "
                f"({expat.ErrorString(error.code)}): fix it, or export it again"
            ) from None
        is_same_record = self._builder is not None and record_line == self._record_line and not self.records
        is_pending = is_same_record or position == self._parser.CurrentByteIndex
        self._pending_length = self._pending_length + len(text) if is_pending else 0
        if self._pending_length > MAX_RECORD_LENGTH:
            raise UnreadableFileError("has an XML record of over 16 million characters: export it as CSV")

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags.append(tag)
        self._attributes.append(attributes)
        if len(self._tags) > MAX_NESTING:
            raise UnreadableFileError(f"is nested over {MAX_NESTING} levels deep: export it as CSV")
        if self._builder is None and self._is_record(self._tags, attributes):
            self._builder = TreeBuilder()
            self._record_depth, self._record_line = len(self._tags), self._parser.CurrentLineNumber
            self._parser.CharacterDataHandler = self._builder.data
        if self._builder is not None:
            self._builder.start(tag, attributes)

    def _end_element(self, tag: str) -> None:
        self._tags.pop()
        self._attributes.pop()
        if self._builder is None:
            return
        element = self._builder.end(tag)
        if len(self._tags) < self._record_depth:
            inherited = {key: value for attributes in self._attributes for key, value in attributes.items()}
            self.records.append(XmlRecord(self._record_line + self.first_line, element, inherited))
            self._builder = self._parser.CharacterDataHandler = None

    def _reject_entity(self, name: str, *_: object) -> None:
        raise UnreadableFileError(f"declares the XML entity {name}: write its text in its place")


def read_xml_records(
    path: Path, encoding: str, is_record: Callable[[list[str], dict[str, str]], bool]
) -> Iterator[list[XmlRecord]]:
    """Yield, for each chunk of the file, the outermost elements whose tag path and attributes `is_record`."""
    parser, is_started = _RecordParser(is_record), False
    for chunk in read_text_chunks(path, encoding):
        if not is_started:  # WordPress plugins print blank lines before the declaration
            parser.first_line += chunk.count("\n") - (chunk := chunk.lstrip()).count("\n")
            is_started = bool(chunk)
        parser.parse_chunk(chunk)
        records, parser.records = parser.records, []
        yield records
    parser.parse_chunk("", is_last=True)
    yield parser.records
