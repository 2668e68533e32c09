import json
import sys
from contextlib import redirect_stdout
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from attento.cli import file_options
from attento.cli.options import DEFAULT_WORKSPACE, ColumnOption, RayOption, WorkspaceOption
from attento.cli.progress import show_progress
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFiles


def build_graph(
    logs: Annotated[
        list[Path] | None, typer.Argument(metavar="LOG", help="Click logs; also directories and globs.")
    ] = None,
    documents: file_options.DocumentsOption = None,
    entities: file_options.EntitiesOption = None,
    categories: file_options.CategoriesOption = None,
    column: ColumnOption = None,
    encoding: file_options.EncodingOption = "utf-8",
    date_order: file_options.DateOrderOption = None,
    replace: Annotated[
        list[str] | None, typer.Option("--replace", metavar="INPUT", help="An earlier input to replace.")
    ] = None,
    forget_before: Annotated[
        datetime | None,
        typer.Option("--forget-before", formats=["%Y-%m-%d"], metavar="DAY", help="Erase earlier rows."),
    ] = None,
    allow_unfit: Annotated[
        bool, typer.Option("--allow-unfit", help="Also publish adult and piracy terms.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as one JSON object.")] = False,
    ray: RayOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add files to the workspace and update the graph."""
    from attento.api.building import build_workspace

    options = ReadOptions(tuple(column or ()), encoding, date_order)
    # Libraries and Ray workers may print, but standard output is reserved for the report.
    with redirect_stdout(sys.stderr), show_progress() as progress:
        report = build_workspace(
            workspace,
            SourceFiles(logs or (), documents or (), entities or (), categories or (), options),
            replace=replace or (),
            forget_before=forget_before.date() if forget_before else None,
            allow_unfit=allow_unfit,
            ray=ray,
            progress=progress,
        )
    print(json.dumps(report.to_json()) if as_json else report.render_text())
