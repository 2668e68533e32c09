from pathlib import Path
from typing import Annotated, Any

import typer

from attento.cli.file_options import DateOrderOption, EncodingOption
from attento.cli.json_lines import print_line
from attento.cli.options import DEFAULT_WORKSPACE, ColumnOption, WorkspaceOption
from attento.errors import AttentoError
from attento.ingestion.options import ReadOptions


def recommend_documents(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="Stored documents read, oldest first.")
    ] = None,
    history: Annotated[
        Path | None, typer.Option("--history", metavar="FILE", help="A table of documents read earlier.")
    ] = None,
    candidates: Annotated[
        Path | None, typer.Option("--candidates", metavar="FILE", help="Rank these, not stored documents.")
    ] = None,
    first: Annotated[
        int | None, typer.Option("--first", help="Default: all candidates, or 20 stored.")
    ] = None,
    column: ColumnOption = None,
    encoding: EncodingOption = "utf-8",
    date_order: DateOrderOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print one JSON line per recommended document, by descending score, with the reason."""
    from attento.api.client import Attento
    from attento.ingestion.document_reader import read_documents

    if not (ids or history):
        raise AttentoError("The history is empty: pass ids of stored documents, or --history FILE.")
    options = ReadOptions(tuple(column or ()), encoding, date_order)
    history_items: list[Any] = [*(read_documents(history, options) if history else ()), *(ids or ())]
    candidate_items: list[Any] | None = list(read_documents(candidates, options)) if candidates else None
    with Attento(workspace) as client:
        for id_ in ids or ():
            if client.document(id_) is None:
                raise AttentoError(f"No stored document has id {id_!r}: pass new ones with --history FILE.")
        for result in client.recommend(history_items, candidate_items, first):
            print_line({"id": result.id, "score": result.score, "because": result.because})
