"""Building a workspace's graph."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from attento import sample
from attento.api.configuration import load_config
from attento.cypher.connection import open_graph
from attento.cypher.schema import CHANGE_PROPERTIES
from attento.cypher.writer import Changes
from attento.errors import AttentoError
from attento.ingestion.input_store import InputStore, StagedInputs
from attento.ingestion.report import FileReport
from attento.ingestion.source_files import SourceFiles
from attento.ontology.records import EdgeType, Kind
from attento.runtime.executor import open_executor
from attento.runtime.memory import reduce_garbage_collection
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.workspace import Workspace


@dataclass(frozen=True)
class BuildReport:
    files: tuple[FileReport, ...]
    nodes: dict[Kind, int]
    edges: dict[EdgeType, int]
    documents: int
    changes: Changes
    notes: tuple[str, ...]
    """Warnings: what was skipped, and why."""
    seconds: float
    forgotten_rows: int = 0
    """The number of rows that this build dropped because they precede the `forget_before` cutoff."""

    def to_json(self) -> dict[str, object]:
        """Return what `attento build --json` prints. The keys are public."""
        return {
            "files": [report.to_json() for report in self.files],
            "nodes": {kind.value: self.nodes.get(kind, 0) for kind in Kind},
            "edges": {type_.value: self.edges.get(type_, 0) for type_ in EdgeType},
            "documents": self.documents,
            "changes": {name: getattr(self.changes, name) for name in CHANGE_PROPERTIES},
            "forgotten_rows": self.forgotten_rows,
            "notes": list(self.notes),
            "seconds": round(self.seconds, 3),
        }

    def render_text(self) -> str:
        changes = self.changes
        nodes = ", ".join(f"{count:,} {kind.label}" for kind, count in self.nodes.items())
        edges = ", ".join(f"{count:,} {type_}" for type_, count in self.edges.items())
        document_changes = changes.documents_new, changes.documents_changed, changes.documents_retired
        rows = [
            ("nodes", nodes or "none", changes.new, changes.changed, changes.retired),
            ("edges", edges or "none", changes.edges_new, changes.edges_changed, changes.edges_retired),
            ("documents", f"{self.documents:,}", *document_changes),
        ]
        lines = [*(report.render_text() for report in self.files), f"Built in {self.seconds:.0f} s"]
        for label, totals, new, changed, retired in rows:
            lines.append(f"  {label:9} {totals} ({new:,} new, {changed:,} changed, {retired:,} retired)")
        return "\n".join([*lines, *(f"  note      {note}" for note in self.notes)])


def build_workspace(
    root: Path,
    sources: SourceFiles,
    *,
    replace: Sequence[str] = (),
    forget_before: date | None = None,
    allow_unfit: bool = False,
    ray: str | None = None,
    progress: Progress = ignore_progress,
) -> BuildReport:
    """Add `sources` to the workspace at `root`, and update its graph."""
    from attento import pipeline

    start_time = time.monotonic()
    # Validate the paths before a workspace is created for them.
    files = [source.path.resolve() for source in sources]
    with open_executor(ray) as executor:
        workspace = Workspace.open(root, create=bool(files))
        store = InputStore(workspace)
        # Synthetic clicks must not mix with real ones.
        sample_ids = [entry.id for entry in store.list_inputs() if sample.is_sample_file(Path(entry.path))]
        is_real = bool(sources.files or sources.documents) and not any(map(sample.is_sample_file, files))
        replaces_sample = bool(sample_ids) and is_real
        removed_ids = sample_ids if replaces_sample or list(sources.files) == list(sample.FILES) else []
        config = load_config(root)
        corpus_config = config.corpus.model_copy(update={"allow_unfit": allow_unfit})
        config = config.model_copy(update={"corpus": corpus_config})
        with workspace.acquire_build_lock(), reduce_garbage_collection():
            staged = store.stage_changes(
                sources,
                replace=replace,
                removed_ids=removed_ids,
                forget_before=forget_before,
                executor=executor,
                progress=progress,
            )
            try:
                _check_has_inputs(staged)
                published, warnings = pipeline.run_build(workspace, staged, config, executor, progress)
            finally:
                store.discard_changes()
            warnings += _describe_storage(store, staged)
    ontology = published.ontology
    kinds = Counter(node.kind for node in ontology.nodes)
    types = Counter(edge.type for edge in ontology.edges)
    return BuildReport(
        files=staged.reports,
        nodes={kind: kinds[kind] for kind in Kind if kinds[kind]},
        edges={type_: types[type_] for type_ in EdgeType if types[type_]},
        documents=len(ontology.documents),
        changes=published.changes,
        notes=tuple(warnings) + ("Your files took the place of the sample log.",) * replaces_sample,
        seconds=time.monotonic() - start_time,
        forgotten_rows=staged.forgotten_row_count,
    )


def _check_has_inputs(staged: StagedInputs) -> None:
    if not staged.inputs:
        message = "The workspace has no inputs: pass a file, as in `attento build clicks.csv`."
        if staged.manifest.is_erasure_pending:
            message += " Until then its graph keeps the removed text; to keep nothing, delete the workspace."
        raise AttentoError(message)


def _describe_storage(store: InputStore, staged: StagedInputs) -> Iterator[str]:
    if row_count := staged.forgotten_row_count:
        yield f"Rows forgotten because they precede {staged.manifest.retention_cutoff}: {row_count:,}."
    if orphans := store.list_orphans():
        yield (
            f"Stored row files that no input lists, and that are neither read nor deleted: {len(orphans):,}, "
            f"such as {orphans[0]}. Run `attento inputs recover` to use them, or delete them."
        )


@contextmanager
def open_sample_workspace(root: Path, progress: Progress = ignore_progress) -> Iterator[SourceFiles]:
    """Yield the sample files, with Neo4j running. Raise if the workspace has other inputs."""
    workspace = Workspace.open(root)
    if not all(sample.is_sample_file(Path(entry.path)) for entry in InputStore(workspace).list_inputs()):
        raise AttentoError(f"The workspace {root} contains your own inputs: choose another --workspace.")
    with open_graph(workspace, progress):
        yield SourceFiles(sample.FILES)
