"""The records of topic mining."""

from typing import NamedTuple

from attento.ontology.ids import compute_node_id
from attento.ontology.records import Kind, Role


class Topic(NamedTuple):
    key: str  # What its events have in common, independent of the surface form of `name`.
    name: str
    method: str
    events: dict[int, float]  # The confidence, by event index.
    parents: dict[str, str]  # The linking method, by the key of a broader topic, which may be unpublished.
    roles: dict[str, Role]  # Of the entities and concepts in `name`, by id.
    triggers: tuple[str, ...]
    aliases: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return compute_node_id(Kind.TOPIC, self.key)


def capitalize_first(name: str) -> str:
    return name[:1].upper() + name[1:]
