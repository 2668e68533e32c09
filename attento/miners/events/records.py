"""The records of event mining. Documents and queries are row indices of the corpus."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class DocumentGroup:
    documents: tuple[int, ...]
    day: date | None
    queries: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    name: str
    time: date | None
    documents: tuple[int, ...]  # Earliest first; empty in a log without documents.
    queries: tuple[int, ...]
    representative_document: int | None  # The article most similar to the others. Its title is `text`.
    text: str
    # The elements that GCTSP-Net predicts, as surface forms.
    triggers: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()
