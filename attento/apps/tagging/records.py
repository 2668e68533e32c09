"""The inputs and outputs of tagging."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from attento.ontology.records import Node


@dataclass(frozen=True, slots=True)
class DocumentInput:
    """An `id` with no `title` and no `text` refers to a stored document."""

    id: str | None = None
    title: str | None = None
    text: str | None = None
    category: str | None = None
    published: date | None = None

    @property
    def is_reference(self) -> bool:
        return self.id is not None and not (self.title or self.text)


class TagCandidate(NamedTuple):
    """A tag from an index, not yet resolved against the graph."""

    node_id: str
    score: float
    reason: str
    is_self: bool = False  # The document is the catalog item itself, or a news article about the event.


class NodeTag(NamedTuple):
    node: Node
    score: float
    reason: str
    is_self: bool = False
