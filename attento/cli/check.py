"""`attento check`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from attento.cli import file_options
from attento.cli.options import DEFAULT_WORKSPACE, ColumnOption, WorkspaceOption
from attento.errors import AttentoError
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFiles

_FILES = typer.Argument(metavar="FILE", help="Logs and documents tables: files, directories or globs.")
_REJECTS = typer.Option("--rejects", metavar="FILE", help="A CSV file for each rejected line and its reason.")
_JSON = typer.Option("--json", help="Print the reports as one JSON object.")
_PREVIEW = typer.Option("--preview", metavar="N", min=0, help="Also print each file's first N retained rows.")


def command(
    files: Annotated[list[Path] | None, _FILES] = None,
    documents: file_options.DocumentsOption = None,
    entities: file_options.EntitiesOption = None,
    categories: file_options.CategoriesOption = None,
    column: ColumnOption = None,
    encoding: file_options.EncodingOption = "utf-8",
    date_order: file_options.DateOrderOption = None,
    rejects: Annotated[Path | None, _REJECTS] = None,
    as_json: Annotated[bool, _JSON] = False,
    preview: Annotated[int, _PREVIEW] = 0,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Report how each file is read: its columns, and the retained and dropped rows with the reasons."""
    from attento.api.inputs import check_sources

    if not (files or documents or entities or categories):
        raise AttentoError("There is nothing to check: pass a file, as in `attento check clicks.csv`.")
    options = ReadOptions(tuple(column or ()), encoding, date_order)
    sources = SourceFiles(files or (), documents or (), entities or (), categories or (), options)
    result = check_sources(sources, rejects, preview)
    if as_json:
        print(json.dumps(result.to_json(), ensure_ascii=False))
    else:
        for report, rows in zip(result.reports, result.previews, strict=True):
            print(report.render_text())
            for row in rows:
                values = {name: value for name, value in row.items() if value is not None}
                print(f"  {'preview':8} {json.dumps(values, ensure_ascii=False)}")
    if result.errors:
        raise AttentoError("\n".join(result.errors))
