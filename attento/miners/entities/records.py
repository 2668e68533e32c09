"""The output of open entity extraction."""

from dataclasses import dataclass
from typing import NamedTuple

from attento.ontology.tables import OntologyTables


class Mention(NamedTuple):
    entity: str
    start: int
    end: int
    in_title: bool
    """Whether the offsets are into the document's title rather than its text."""
    is_demonym: bool = False
    """True for "Russian" as a mention of Russia."""


@dataclass(frozen=True)
class OpenEntities:
    tables: OntologyTables
    mentions: dict[int, list[Mention]]
    """By document, in text order."""
    location_ids: frozenset[str]
    entities_by_query: dict[int, list[str]]
