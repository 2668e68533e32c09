"""A curator's correction, as a record."""

from dataclasses import dataclass
from enum import StrEnum


class Action(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    RENAME = "rename"
    MERGE = "merge"
    ADD_EDGE = "add-edge"
    REMOVE_EDGE = "remove-edge"
    BLOCK = "block"
    UNDO = "undo"


class Status(StrEnum):
    PENDING = "pending"
    APPLIED = "applied"
    DORMANT = "dormant"
    """Applied before, but it has no target in the current graph. Every build retries it."""
    REFUSED = "refused"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class Correction:
    """The fields are strings, since a user may append one in Cypher; an invalid one is rejected, not lost."""

    id: str
    time: str  # Of its creation, in ISO 8601.
    action: str
    subject: str | None = None  # The id of a node, of an edge's source, or of the correction to undo.
    target: str | None = None  # The id of an edge's target, or of the node to merge into.
    type: str | None = None
    role: str | None = None
    text: str | None = None  # The new name, or the phrase to block.
    # The next three describe the nodes as they were when the correction was first applied.
    subject_name: str | None = None
    subject_kind: str | None = None
    target_name: str | None = None
    status: Status = Status.PENDING
    reason: str | None = None  # For the statuses `REFUSED` and `DORMANT`.
    nodes: tuple[str, ...] = ()  # The ids of all nodes that it has ever modified.

    def __str__(self) -> str:
        subject = self.subject and f'"{self.subject_name or self.subject}"'
        target = self.target and f'"{self.target_name or self.target}"'
        connector = {Action.MERGE.value: "into", Action.RENAME.value: "to"}.get(self.action, self.type)
        text = self.text and f'"{self.text}"'
        return " ".join(filter(None, (self.action, subject, connector, target, text)))


class InvalidCorrectionError(Exception):
    """A correction cannot be applied. The message is stored and served as its `reason`."""
