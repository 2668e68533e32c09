"""Curator corrections. Each is recorded, applied immediately, and replayed by every later build."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from attento.cypher import correction_log, schema
from attento.cypher.connection import Graph, open_graph
from attento.cypher.publisher import apply_pending_corrections
from attento.errors import AttentoError
from attento.ontology.corrections.records import Action, Correction, Status
from attento.ontology.corrections.serialization import (
    format_timestamp,
    parse_corrections,
    serialize_corrections,
)
from attento.ontology.records import EdgeType
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.workspace import Workspace

MAX_FILE_BYTES = 64 * 2**20


class Curation:
    """Nodes are identified by id or by unique name. An invalid correction raises `AttentoError`.

    A correction stays pending if a build is writing or was interrupted; a build then applies it.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def approve(self, node: str) -> Correction:
        """Mark a node as correct. It is retained even when it is no longer mined."""
        return self._submit_correction(Action.APPROVE, node)

    def reject(self, node: str) -> Correction:
        """Remove a node and its edges."""
        return self._submit_correction(Action.REJECT, node)

    def rename(self, node: str, name: str) -> Correction:
        """The id stays, and the old name becomes an alias."""
        return self._submit_correction(Action.RENAME, node, text=name)

    def merge(self, node: str, into: str) -> Correction:
        """`into` receives the node's names, edges and weight, and the node's id resolves to it."""
        return self._submit_correction(Action.MERGE, node, into)

    def approve_edge(
        self, source: str, target: str, type: str = EdgeType.IS_A, role: str | None = None
    ) -> Correction:
        return self._submit_correction(Action.APPROVE, source, target, type=type, role=role)

    def add_edge(
        self, source: str, target: str, type: str = EdgeType.IS_A, role: str | None = None
    ) -> Correction:
        return self._submit_correction(Action.ADD_EDGE, source, target, type=type, role=role)

    def remove_edge(
        self, source: str, target: str, type: str = EdgeType.IS_A, role: str | None = None
    ) -> Correction:
        return self._submit_correction(Action.REMOVE_EDGE, source, target, type=type, role=role)

    def block(self, phrase: str) -> Correction:
        """No node may have this phrase as its name or as an alias, now or later."""
        return self._submit_correction(Action.BLOCK, text=phrase)

    def undo(self, correction_id: str) -> Correction:
        return self._submit_correction(Action.UNDO, correction_id.strip())

    def corrections(self) -> list[Correction]:
        """Return all corrections, oldest first, after applying those appended in Cypher."""
        schema.check_schema(self._graph)
        apply_pending_corrections(self._graph)
        return correction_log.read_corrections(self._graph)

    def export(self) -> str:
        """Return the active corrections as text for version control."""
        return serialize_corrections(self.corrections())

    def load(self, path: Path | str) -> list[Correction]:
        """Add an exported file's corrections and return their current state; refused ones are retried."""
        loaded = parse_corrections(_read_text(Path(path)), str(path), datetime.now(UTC))
        existing_ids = {record.id for record in self.corrections() if record.status is not Status.REFUSED}
        schema.claim_graph(self._graph)
        new_records = (record for record in loaded if record.id not in existing_ids)
        correction_log.append_corrections(self._graph, new_records)
        ids = {record.id for record in loaded}
        return [record for record in self.corrections() if record.id in ids]

    def _submit_correction(
        self,
        action: Action,
        subject: str | None = None,
        target: str | None = None,
        type: str | None = None,
        role: str | None = None,
        text: str | None = None,
    ) -> Correction:
        if not schema.check_schema(self._graph) and action is not Action.UNDO:
            raise AttentoError("There is no graph to correct yet: run `attento build` first.")
        edge_type = type and str(type).upper().replace("-", "_")
        id_, timestamp = secrets.token_hex(6), format_timestamp(datetime.now(UTC))
        correction = Correction(id_, timestamp, action.value, subject, target, edge_type, role, text)
        correction_log.append_corrections(self._graph, [correction])
        outcome = next(stored for stored in self.corrections() if stored.id == id_)
        if outcome.status is Status.REFUSED:
            raise AttentoError(f"Cannot {outcome}: {outcome.reason}.")
        return outcome


@contextmanager
def curate(workspace: Path | str = ".attento", progress: Progress = ignore_progress) -> Iterator[Curation]:
    with open_graph(Workspace.open(workspace, create=False), progress) as graph:
        yield Curation(graph)


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise AttentoError(f"{path} is over {MAX_FILE_BYTES >> 20} MB: load it in parts.")
        # Detect the encoding as the json module does: Windows writes UTF-16 for `export > file`.
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise AttentoError(f"Cannot read {path} ({error.strerror}): check the path.") from error
    except UnicodeError as error:
        raise AttentoError(f"{path} is not UTF-8 text: save it as UTF-8.") from error
