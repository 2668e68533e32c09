"""`attento inputs`"""

import json
import sys
from typing import Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

command = typer.Typer(help="List, remove and recover the inputs of a workspace.", no_args_is_help=True)


@command.command("list")
def print_inputs(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line per input.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Show each input's id, type, row count, date range and path, oldest first."""
    from attento.api.inputs import list_inputs

    inputs = list_inputs(workspace)
    if not inputs:
        print("The workspace has no inputs: add some with `attento build FILE`.", file=sys.stderr)
    for entry in inputs:
        if as_json:
            record: dict[str, object] = {"id": entry.id, "kind": entry.input_type, "rows": entry.row_count}
            record |= {"first_day": entry.first_day, "last_day": entry.last_day, "path": entry.path}
            print(json.dumps(record))
        else:
            days = f"{entry.first_day} to {entry.last_day}" if entry.first_day else ""
            print(f"{entry.id}  {entry.input_type:10} {entry.row_count:>11,} rows  {days:24}  {entry.path}")


@command.command("remove")
def delete_inputs(
    names: Annotated[list[str], typer.Argument(metavar="INPUT", help="An id, a path or a file name.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Delete inputs' rows from the workspace. The next build updates the graph."""
    from attento.api.inputs import remove_inputs

    for entry in remove_inputs(workspace, names):
        print(f"Removed {entry.id} ({entry.path}).")
    print("Run `attento build` to update the graph and erase the removed text.", file=sys.stderr)


@command.command("recover")
def recover_inputs(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """List the stored rows as inputs again, after inputs/manifest.json was lost or damaged."""
    from attento.api import recovery

    entries = recovery.recover_inputs(workspace)
    for entry in entries:
        print(f"Recovered {entry.id} ({entry.input_type}, {entry.row_count:,} rows).")
    advice = (
        "Add Search Console and Google Ads files again, so that their format is known, "
        "and repeat any --forget-before. Then run `attento build`."
    )
    print(advice if entries else "Every stored row already belongs to an input.", file=sys.stderr)
