"""`attento db`: the workspace's local Neo4j."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from attento.cli.progress import show_progress

if TYPE_CHECKING:
    from attento.api.database import DatabaseStatus

command = typer.Typer(help="Start, stop, back up or restore the local Neo4j.", no_args_is_help=True)


@command.command("start")
def start_database(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Start the local Neo4j and keep it running until `db stop`."""
    from attento.api import database

    with show_progress() as progress:
        status = database.start_database(workspace, progress)
    _print_status(status)


@command.command("stop")
def stop_database(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Stop the local Neo4j, as soon as no other command uses it."""
    from attento.api import database

    connection = database.stop_database(workspace).connection
    print("Neo4j will stop when the last command that uses it ends." if connection else "Neo4j is stopped.")


@command.command("status")
def show_status(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, the password included.")] = False,
) -> None:
    """Show whether Neo4j is running, and how to connect to it."""
    from attento.api import database

    status = database.get_database_status(workspace)
    if as_json:
        connection = status.connection
        details = {
            "running": connection is not None,
            "pinned": status.is_pinned,
            "uri": connection and connection.uri,
            "username": connection and connection.username,
            "password": connection and connection.password,
            "database": connection and connection.database,
            "browser": connection and connection.build_browser_link(),
        }
        print(json.dumps(details))
    else:
        _print_status(status)


@command.command("backup")
def create_backup(
    path: Annotated[Path, typer.Argument(help="The file to write, or its directory.")] = Path(),
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Save the graph, inputs, models and corrections as one file."""
    from attento.api import database

    with show_progress() as progress:
        backup = database.create_backup(path, workspace, progress)
    print(backup.path)
    if not backup.has_graph:
        typer.echo("It excludes the graph: back up the server at NEO4J_URI with Neo4j's tools.", err=True)


@command.command("restore")
def restore_backup(
    path: Annotated[Path, typer.Argument(help="A file that `db backup` wrote.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Restore a backup into an existing or new workspace."""
    from attento.api import database

    with show_progress() as progress:
        restored = database.restore_backup(path, workspace, progress)
    if restored.has_graph:
        print("The graph and the workspace are restored.")
    else:
        print("The workspace is restored. Run `attento build` to write its graph.")
    if restored.replaced_directory:
        print(f"The replaced content is in {restored.replaced_directory}: delete it when not needed.")


def _print_status(status: "DatabaseStatus") -> None:
    if not (connection := status.connection):
        print("Neo4j is stopped. Commands start it when they need it; `attento db start` keeps it running.")
        return
    link = connection.build_browser_link()
    print(f"Neo4j     {connection.uri}\nBrowser   {link}\nUsername  {connection.username}")
    if connection.is_local:
        print(f"Password  {connection.password}")
