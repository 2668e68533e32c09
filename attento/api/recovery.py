"""Recovery of a workspace's inputs after the loss of their manifest."""

from pathlib import Path

from attento.ingestion.input_store import InputStore
from attento.ingestion.manifest import InputEntry
from attento.runtime.workspace import Workspace


def recover_inputs(workspace: Path | str) -> list[InputEntry]:
    """Add an input for each stored row file that has none, and return the new inputs."""
    store = InputStore(Workspace.open(workspace, create=False))
    with store.workspace.acquire_build_lock():
        return store.recover_inputs()
