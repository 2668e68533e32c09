"""The report on a parsed file. It never contains the text of a row."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from attento.ingestion.columns import DOCUMENT_ROLES
from attento.ingestion.options import InputType

UNMATCHED_EVENTS_MESSAGE = (
    "No event has a query or matches a search by its query_id: add the file of searches, "
    "or name the columns with --column query=HEADER and --column query_id=HEADER."
)


class DropReason(StrEnum):
    """The values are stored in the rejects files."""

    TOO_MANY_FIELDS = "more fields than the header"
    TOO_FEW_FIELDS = "fewer fields than the header"
    NOT_JSON = "not a JSON object"
    INVALID_CLICKS = "clicks are not a whole number"
    INVALID_TIME = "time not understood"
    INVALID_ESCAPES = "percent-escapes that are invalid in UTF-8 and in --encoding"
    ROUNDED_ID = "id spoilt by a spreadsheet"
    TOO_LONG = "too long"
    NO_DOCUMENT = "no id, URL or title"
    NO_NAME = "no name"
    NO_PARENT = "parent missing or in a cycle"
    PII = "personal data in the query"
    NO_QUERY = "no query"
    NO_CLICKS = "no clicks"
    NON_CLICK_ACTION = "an action that shows no interest"
    TYPE_AHEAD = "a type-ahead prefix"
    CRAWLER = "sent by a crawler"
    NOT_DATA = "a total or a repeated header"
    VARIANT = "a variant of another row's product"
    UNPUBLISHED = "a draft, or not public"
    NOT_CONTENT = "not a post, page or product (--column post_type=none reads every type)"

    @property
    def is_error(self) -> bool:
        """Whether the row is malformed, as opposed to valid but filtered out."""
        return list(DropReason).index(self) < list(DropReason).index(DropReason.PII)


@dataclass(frozen=True)
class DroppedRows:
    reason: DropReason
    rows: int
    first_lines: tuple[int, ...]

    def render_text(self) -> str:
        ellipsis = ", ..." if self.rows > len(self.first_lines) else ""
        lines = ", ".join(map(str, self.first_lines))
        return f"{self.rows:,} {self.reason} (line{'s' if self.rows > 1 else ''} {lines}{ellipsis})"


@dataclass(frozen=True)
class FileReport:
    """The field names are public, through the build report."""

    path: str
    kind: InputType
    format: str
    columns: dict[str, str]  # the header or position of each mapped role
    ignored: tuple[str, ...]
    kept: int
    dropped: tuple[DroppedRows, ...]
    remarks: tuple[str, ...] = ()
    days: tuple[date, ...] = ()  # the first and last day of a dated log
    source: str | None = None  # the name of the matching member of `KNOWN_FORMATS`
    is_aggregated: bool = False  # a report from which its vendor has removed the rare queries
    restates_days: bool = False  # a later export of the same day is a revision
    covered_days: tuple[date, ...] = ()  # each day with a well-formed row, even if that row is dropped

    @property
    def has_documents(self) -> bool:
        return not DOCUMENT_ROLES.isdisjoint(self.columns)

    @property
    def read(self) -> int:
        return self.kept + sum(dropped.rows for dropped in self.dropped)

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "kind": self.kind.value,
            "format": self.format,
            "source": self.source,
            "columns": self.columns,
            "ignored": list(self.ignored),
            "read": self.read,
            "kept": self.kept,
            "dropped": [
                {"reason": dropped.reason.value, "rows": dropped.rows, "first_lines": [*dropped.first_lines]}
                for dropped in self.dropped
            ],
            "days": [day.isoformat() for day in self.days],
            "remarks": list(self.remarks),
        }

    def render_text(self) -> str:
        columns = (role if role == name else f"{role}={name}" for role, name in self.columns.items())
        lines = [
            ("source", self.source or ""),
            ("columns", ", ".join(columns)),
            ("ignored", ", ".join(self.ignored)),
            ("rows", f"{self.read:,} read, {self.kept:,} kept"),
            ("days", " to ".join(map(str, self.days))),
            *(("dropped", dropped.render_text()) for dropped in self.dropped),
            *(("note", warning) for warning in self.remarks),
        ]
        body = (f"  {label:8} {text}" for label, text in lines if text)
        return "\n".join([f"{self.path}: {self.kind}, {self.format}", *body])
