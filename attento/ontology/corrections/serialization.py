"""The stored field names of a correction, and the export format: a header, then JSON Lines, oldest first."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import blake2b

from attento.errors import AttentoError
from attento.ontology.corrections.records import Action, Correction, Status

FORMAT_VERSION = 1
_HEADER_KEY = "attento_corrections"
REQUEST_FIELDS = (
    *("action", "subject", "target", "type", "role", "text"),
    *("subject_name", "subject_kind", "target_name"),
)
_EXPORT_FIELDS = ("id", "time", *REQUEST_FIELDS)


def to_record(correction: Correction) -> dict[str, object]:
    """Return all fields under the names that the graph and `corrections.json` store."""
    return {name: getattr(correction, name) for name in (*_EXPORT_FIELDS, "status", "reason", "nodes")}


def serialize_corrections(corrections: Iterable[Correction]) -> str:
    """Serialize the active `corrections` only."""
    lines: list[dict[str, object]] = [{_HEADER_KEY: FORMAT_VERSION}]
    lines += [
        {name: value for name in _EXPORT_FIELDS if (value := getattr(correction, name)) is not None}
        for correction in corrections
        if correction.status not in (Status.REFUSED, Status.UNDONE) and correction.action != Action.UNDO
    ]
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def parse_corrections(text: str, source: str, now: datetime) -> list[Correction]:
    """Return pending corrections. `id` and `time` are optional; one invalid line rejects the whole file."""
    corrections: dict[str, Correction] = {}
    for line_number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        try:
            correction = _parse_line(line, now) if line.strip() else None
            if correction and corrections.setdefault(correction.id, correction) != correction:
                raise ValueError(f"the id {correction.id} is used for two different corrections")
        except (ValueError, RecursionError, OverflowError) as error:
            cause = str(error) if type(error) is ValueError else "it is not JSON of the right form"
            raise AttentoError(f"Line {line_number} of {source} is invalid ({cause}): fix it.") from error
    return list(corrections.values())


def _parse_line(line: str, now: datetime) -> Correction | None:
    record = json.loads(line)
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    if _HEADER_KEY in record:
        if str(record[_HEADER_KEY]) != str(FORMAT_VERSION):
            raise ValueError(f"it has format {record[_HEADER_KEY]}; Attento reads format {FORMAT_VERSION}")
        return None
    record = {name: value for name, value in record.items() if value is not None}
    for name, value in record.items():
        if name not in _EXPORT_FIELDS or not isinstance(value, str):
            raise ValueError(f"`{name}` must be one of {', '.join(_EXPORT_FIELDS)}, with a string value")
    if "action" not in record:
        raise ValueError("it has no action")
    content = json.dumps(record, sort_keys=True, ensure_ascii=False).encode()
    record["id"] = record.get("id") or blake2b(content, digest_size=6).hexdigest()
    time = datetime.fromisoformat(record["time"]) if "time" in record else now
    record["time"] = format_timestamp(time if time.tzinfo else time.replace(tzinfo=UTC))
    return Correction(**record)


def format_timestamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds")
