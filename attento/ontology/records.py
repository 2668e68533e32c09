"""The records that miners and linkers return and the database stores."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property


class Kind(StrEnum):
    CATEGORY = "CATEGORY"
    CONCEPT = "CONCEPT"
    ENTITY = "ENTITY"
    EVENT = "EVENT"
    TOPIC = "TOPIC"
    TRIGGER = "TRIGGER"

    @cached_property
    def label(self) -> str:
        """The kind's label in Neo4j."""
        return self.value.capitalize()


class EdgeType(StrEnum):
    IS_A = "IS_A"
    INVOLVES = "INVOLVES"
    CORRELATES = "CORRELATES"
    TAGGED = "TAGGED"


class Role(StrEnum):
    ENTITY = "entity"
    LOCATION = "location"
    TRIGGER = "trigger"
    SELF = "self"
    MENTION = "mention"


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    kind: Kind
    name: str
    aliases: tuple[str, ...] = ()
    weight: float = 0.0
    spellings: tuple[str, ...] = ()  # The aliases that are spelling variants; the others come from clicks.
    first_seen: date | None = None
    last_seen: date | None = None
    trend: float | None = None  # The excess of recent clicks over the forecast from earlier days.
    time: date | None = None  # The date of an event.
    cluster: str | None = None  # The id of the cluster of an entity.


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    title: str
    url: str | None = None
    text: str | None = None
    published: date | None = None
    category: str | None = None
    weight: float = 0.0


@dataclass(frozen=True, slots=True)
class Evidence:
    method: str
    examples: tuple[str, ...] = ()  # A few of the titles or publishable queries that support an edge.

    def __str__(self) -> str:
        """Return the stored and served format."""
        return f"{self.method}: {' | '.join(self.examples)}" if self.examples else self.method


@dataclass(frozen=True, slots=True)
class Edge:
    """Identified by its source, type, target and role. A TAGGED edge starts at a document's id."""

    source: str
    type: EdgeType
    target: str
    score: float | None
    evidence: str
    role: Role | None = None


@dataclass(frozen=True, slots=True)
class Ontology:
    nodes: Sequence[Node] = field(default_factory=list)
    edges: Sequence[Edge] = field(default_factory=list)
    documents: Sequence[Document] = field(default_factory=list)
