"""Extraction of the records from an API response: the list whose keys have the most roles."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from attento.ingestion.formats.records import list_column_names
from attento.ingestion.formats.search_console import name_dimensions
from attento.ingestion.formats.table import MAX_COLUMNS, TableHints

MAX_ENVELOPE_DEPTH = 8
_SAMPLE_RECORDS = 20
_PERIOD_KEY = re.compile(r"\d[\d,-]*")
_PERSON_KEY = re.compile(r"(?i)(?:user|session|visitor|client|customer)(?:[_ -]?(?:pseudo_)?id)?")
_DAY_KEY = re.compile(r"\d{4}-\d\d-\d\d")


class RecordFinder:
    def __init__(self, hints: TableHints) -> None:
        self.hints = hints
        self.warnings: set[str] = set()
        self._score_header = lru_cache(maxsize=256)(hints.score_header)  # pages repeat their keys

    def find_records(self, document: Any) -> list[Any]:
        return self._expand(document, 0)

    def is_envelope(self, value: Any, depth: int = 0) -> bool:
        """Return True if `value`, an item of a list, is a page of records and no record itself."""
        if type(value) is not dict:
            return type(value) is list
        if _is_wrapped_record(value) or not any(type(child) in (list, dict) for child in value.values()):
            return False
        if any(type(child) is str and " " in child for child in value.values()):  # a page has no prose
            return False
        if _decode_header_lists(value, self.hints) is not None:
            return True
        if self._count_own_matches(value) > 1 or self._score_header(tuple(value)[:MAX_COLUMNS])[0]:
            return False
        warnings, self.warnings = self.warnings, set()
        records = self._select_list(value, depth)
        has_several_lists, self.warnings = bool(self.warnings), warnings
        return not has_several_lists and self._score(records or [])[1] > self._count_own_matches(value)

    def _expand(self, value: Any, depth: int) -> list[Any]:
        if type(value) is list:
            if value and depth < MAX_ENVELOPE_DEPTH and self.is_envelope(value[0], depth + 1):
                return [record for page in value for record in self._expand(page, depth + 1)]
            return decode_records(value)
        if type(value) is not dict or _is_wrapped_record(value):
            return decode_records([value])
        own_count, inner = self._count_own_matches(value), next(iter(value.values()), None)
        is_wrapper = len(value) == 1 and type(inner) is dict and depth < MAX_ENVELOPE_DEPTH
        if is_wrapper and self._count_own_matches(inner) >= max(own_count, 2):  # type: ignore[arg-type]
            return self._expand(inner, depth + 1)
        warnings, records = set(self.warnings), self._select_list(value, depth)
        if records is not None and (not own_count or self._score(records)[1] >= own_count + (own_count > 1)):
            return records
        self.warnings = warnings
        return decode_records([value])

    def _select_list(self, envelope: dict[str, Any], depth: int) -> list[Any] | None:
        """Return the best list of records at any depth of `envelope`, or None if there is no list."""
        if depth > MAX_ENVELOPE_DEPTH:
            return None
        if (decoded := _decode_header_lists(envelope, self.hints)) is not None:
            return decoded
        if envelope and all(map(_PERIOD_KEY.fullmatch, envelope)):  # Matomo, by day or by site
            return [
                {"date": key} | record if _DAY_KEY.fullmatch(key) else record
                for key, child in envelope.items()
                for record in self._expand(child, depth + 1)
                if type(record) is dict
            ]
        lists = {}
        for key, child in envelope.items():
            if type(child) is list and (not child or type(child[0]) in (dict, list)):
                lists[key] = self._expand(child, depth + 1)
            elif type(child) is dict and (records := self._select_list(child, depth + 1)) is not None:
                lists[key] = records
        if not lists:
            return None
        scores = {key: self._score(records) for key, records in lists.items()}
        best = max(lists, key=lambda key: (scores[key], len(lists[key])))
        if skipped := [key for key in lists if key != best and scores[key][1] > 1]:
            self.warnings.add(f"The records under {best} are read, and not those under {skipped[0]}.")
        # Events grouped by person must stay that person's.
        person = {key: child for key, child in envelope.items() if _PERSON_KEY.fullmatch(key)}
        return [person | r if type(r) is dict else r for r in lists[best]] if person else lists[best]

    def _score(self, records: list[Any]) -> tuple[bool, int]:
        return self._score_header(tuple(list_column_names(records[:_SAMPLE_RECORDS], self.hints)))

    def _count_own_matches(self, value: dict[str, Any]) -> int:
        fields = {key: child for key, child in value.items() if type(child) is not list}
        return self._score([fields])[1]


def decode_records(values: list[Any]) -> list[Any]:
    """Remove the wrapper that a search engine or an API puts around each record."""
    records = [
        _unwrap_hit(value) if type(value) is dict and "_source" in value else value for value in values
    ]
    first = records[0] if records and type(records[0]) is dict else {}
    if "node" in first and first.keys() <= {"node", "cursor"}:  # the edges of a GraphQL connection
        return [edge.get("node") if type(edge) is dict else edge for edge in records]
    if "_index" in first and type(first.get("fields")) is dict:
        return [_unwrap_hit(hit, "fields") if type(hit) is dict else hit for hit in records]
    if type(first.get("keys")) is list and "clicks" in first:
        return name_dimensions(records)
    if "actionDetails" in first:
        return [search for visit in records if type(visit) is dict for search in _list_searches(visit)]
    return records


def _is_wrapped_record(value: dict[str, Any]) -> bool:
    return "_source" in value or "actionDetails" in value


def _unwrap_hit(hit: dict[str, Any], key: str = "_source") -> Any:
    source = hit.get(key)
    return source | {"hit._id": hit["_id"]} if type(source) is dict and "_id" in hit else source


def _list_searches(visit: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield each search of a Matomo visit, with the page that was viewed next."""
    actions = _get_objects(visit, "actionDetails")
    for action, following in zip(actions, [*actions[1:], {}], strict=False):
        if action.get("type") == "search":
            page = following if following.get("type") == "action" else {}
            yield {
                "query": action.get("siteSearchKeyword"),
                "user": visit.get("visitorId"),
                "session": visit.get("idVisit"),
                "timestamp": action.get("timestamp"),
                "url": page.get("url"),
                "title": page.get("pageTitle"),
            }


def _decode_header_lists(response: dict[str, Any], hints: TableHints) -> list[Any] | None:
    """Return the records of a GA4 Data API response, whose rows are positional. Else return None."""
    if reports := [report for report in _get_objects(response, "reports") if "metricHeaders" in report]:
        best = max(map(_list_header_names, reports), key=hints.score_header)
        pages = (report for report in reports if _list_header_names(report) == best)
        return [record for page in pages for record in _decode_header_lists(page, hints) or []]
    if "dimensionHeaders" not in response and "metricHeaders" not in response:
        return None
    names, records = _list_header_names(response), []
    for row in _get_objects(response, "rows"):
        cells = _get_objects(row, "dimensionValues") + _get_objects(row, "metricValues")
        pairs = zip(names, (cell.get("value") for cell in cells), strict=False)
        records.append(dict(pairs) if len(cells) == len(names) else None)
    return records


def _list_header_names(report: dict[str, Any]) -> list[str]:
    headers = _get_objects(report, "dimensionHeaders") + _get_objects(report, "metricHeaders")
    return [str(header.get("name")) for header in headers]


def _get_objects(value: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = value.get(key)
    return [item for item in items if type(item) is dict] if type(items) is list else []
