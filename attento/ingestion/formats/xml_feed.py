"""The reader for XML with one element for each record: RSS, Atom, WordPress exports and API responses."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import polars as pl

from attento.ingestion.formats.json_document import open_document
from attento.ingestion.formats.records import build_batches
from attento.ingestion.formats.table import (
    MAX_COLUMNS,
    Table,
    TableHints,
    UnreadableFileError,
    check_tree_size,
)
from attento.ingestion.formats.wordpress import TERM_TAGS, TermTree
from attento.ingestion.formats.xml_elements import XmlRecord, read_xml_records

_BATCH_CHUNKS = 16
_SAMPLE_ELEMENTS = 20_000
_RECORD_TAG_BY_ROOT = {"rss": "item", "feed": "entry"}
_MERCHANT_NAMESPACE = "://base.google.com/ns/1.0"
_MARKUP_TAGS = {"p", "div", "br", "ul", "ol", "b", "i", "strong", "em", "span"}


def open_xml(path: Path, encoding: str, root_tag: str, hints: TableHints) -> Table:
    record_tag = _RECORD_TAG_BY_ROOT.get(root_tag) or _find_record_tag(path, encoding, hints)

    def is_record(tags: list[str], _: dict[str, str]) -> bool:
        return _strip_prefix(tags[-1]) == record_tag or tags[-1] in TERM_TAGS

    def read_records(terms: TermTree) -> Iterator[tuple[list[int], list[Any]]]:
        chunks = read_xml_records(path, encoding, is_record)
        while group := list(islice(chunks, _BATCH_CHUNKS)):
            lines, values = [], []
            for record in (record for chunk in group for record in chunk):
                if record.element.tag in TERM_TAGS:
                    terms.add_term(record.element)
                else:
                    lines.append(record.line)
                    values.append(_convert_record(record, terms))
            yield lines, values

    def read_batches() -> Iterator[pl.DataFrame]:
        for lines, values in read_records(TermTree()):
            yield from build_batches(lines, values, hints)

    if not hints.is_tree:
        return Table("XML", read_batches)
    terms, records = TermTree(), []
    for _, values in read_records(terms):
        records += values if root_tag not in _RECORD_TAG_BY_ROOT else []
        check_tree_size(len(records))
    if not (records := terms.list_paths() or records):
        raise UnreadableFileError("is a feed with no category tree: pass it with --documents")
    return open_document(records, "XML", hints)


def _find_record_tag(path: Path, encoding: str, hints: TableHints) -> str:
    """Return the tag whose children and attributes have the most roles, among the file's first elements."""
    fields: dict[str, dict[str, None]] = defaultdict(dict)
    counts: Counter[str] = Counter()

    def count_element(tags: list[str], attributes: dict[str, str]) -> bool:
        tag = _strip_prefix(tags[-1])
        counts[tag] += 1
        fields[tag] |= dict.fromkeys(attributes)
        if len(tags) > 1:
            fields[_strip_prefix(tags[-2])][tag] = None
        return False

    for _ in read_xml_records(path, encoding, count_element):
        if counts.total() > _SAMPLE_ELEMENTS:
            break
    # A repeated child is a record or a list, and not a field.
    headers = {tag: [key for key in keys if counts[key] <= counts[tag]] for tag, keys in fields.items()}
    tags = [tag for tag in islice(fields, MAX_COLUMNS) if headers[tag]]
    if not tags:
        raise UnreadableFileError("contains no table: export it as CSV, or as JSON Lines of objects")
    scores = {tag: hints.score_header(headers[tag][:MAX_COLUMNS]) for tag in tags}
    if hints.is_tree:
        return max(tags, key=lambda tag: scores[tag][1] > 0 and tag != next(iter(counts)))
    return max(tags, key=lambda tag: (scores[tag], counts[tag]))


def _convert_record(record: XmlRecord, terms: TermTree) -> dict[str, Any]:
    attributes = record.ancestor_attributes
    merchant_prefixes = {"g"} | {_strip_prefix(k) for k, v in attributes.items() if _MERCHANT_NAMESPACE in v}
    fields = _convert_fields(record.element, merchant_prefixes)
    if "post_type" in fields or "post_id" in fields:
        fields |= terms.resolve_terms(record.element)
    if len(attributes.get("date", "")) == len("YYYY-MM-DD"):  # Matomo groups rows by day
        fields.setdefault("date", attributes["date"])
    return fields


def _convert_fields(element: Element, merchant_prefixes: set[str]) -> dict[str, Any]:
    """Return the attributes and children by local name. Repeated children become a list."""
    groups: dict[str, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for child in element:
        prefix, _, name = child.tag.rpartition(":")
        if name == "encoded":  # content:encoded and excerpt:encoded
            name = prefix or name
        elif prefix == "media":
            name = f"media.{name}"
        elif name == "link" and child.get("rel", "alternate") != "alternate":
            name = f"links.{child.get('rel')}"
        value = _convert_element(child, merchant_prefixes)
        # Of namesakes, such as `title` and `g:title`, Merchant Center's comes first.
        priority = 3 if value is None else 0 if prefix in merchant_prefixes else 2 if prefix else 1
        groups[name][priority].append(value)
    lists = {name: group[min(group)] for name, group in groups.items()}
    return element.attrib | {name: items[0] if len(items) == 1 else items for name, items in lists.items()}


def _convert_element(element: Element, merchant_prefixes: set[str]) -> Any:
    text = (element.text or "").strip()
    if not len(element):
        if text or not element.attrib:
            return text or None
        is_atom = _strip_prefix(element.tag) in ("link", "category") and "name" not in element.attrib
        values = map(element.get, ("href", "label", "term") if is_atom else ())
        return next(filter(None, values), None) or (None if "type" in element.attrib else element.attrib)
    if text or any(child.tag in _MARKUP_TAGS or (child.tail or "").strip() for child in element):
        return " ".join(element.itertext())
    return _convert_fields(element, merchant_prefixes)


def _strip_prefix(tag: str) -> str:
    return tag.rpartition(":")[2]
