"""Loading of a corpus from files or from staged inputs."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.corpus.aggregation import aggregate_corpus
from attento.corpus.overlaps import deduplicate_overlaps
from attento.corpus.search_console import drop_revised_days, subtract_url_clicks
from attento.corpus.tables import Corpus
from attento.ingestion.input_store import InputStore, StagedInputs
from attento.ingestion.options import ReadOptions
from attento.ingestion.row_files import scan_rows
from attento.ingestion.segments import SEGMENT
from attento.ingestion.source_files import SourceFiles
from attento.runtime.workspace import Workspace


def load_corpus(
    files: Sequence[Path | str] = (),
    *,
    documents: Sequence[Path | str] = (),
    entities: Sequence[Path | str] = (),
    categories: Sequence[Path | str] = (),
    options: ReadOptions | None = None,
    config: CorpusConfig | None = None,
) -> Corpus:
    """Read the files through a temporary workspace."""
    sources = SourceFiles(files, documents, entities, categories, options or ReadOptions())
    with tempfile.TemporaryDirectory(prefix="attento-") as root:
        staged = InputStore(Workspace.open(root)).stage_changes(sources)
        return aggregate_inputs(staged, config or CorpusConfig())


def aggregate_inputs(staged: StagedInputs, config: CorpusConfig) -> Corpus:
    inputs = [(entry, scan_rows(staged.directory, entry)) for entry in staged.inputs]
    inputs = subtract_url_clicks(drop_revised_days(deduplicate_overlaps(inputs)))
    # Rows without clicks are stored only to recognize revisions.
    inputs = [
        (entry, rows.filter(pl.col("clicks") > 0) if entry.overwrites_days else rows)
        for entry, rows in inputs
    ]
    return aggregate_corpus([(entry, rows.drop(SEGMENT, strict=False)) for entry, rows in inputs], config)
