import sys
from pathlib import Path
from typing import Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from attento.exports.format import Format

MAX_LISTED_TERMS = 10


def export_graph(
    format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.JSONL,
    output: Annotated[Path | None, typer.Option("--output", metavar="FILE", help="Default: stdout.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Export the graph, or search rules derived from it."""
    from attento.api.client import Attento
    from attento.runtime.files import translate_disk_errors

    with Attento(workspace) as client, translate_disk_errors(output or Path("standard output")):
        omitted = client.export(format, output if output and output != Path("-") else sys.stdout.buffer)
        sys.stdout.flush()
    if omitted:
        listing = ", ".join(map(repr, omitted[:MAX_LISTED_TERMS]))
        ellipsis = ", ..." if len(omitted) > MAX_LISTED_TERMS else ""
        summary = f"Terms omitted, since an analyzer could remove them entirely ({len(omitted):,})"
        print(f"{summary}: {listing}{ellipsis}", file=sys.stderr)
