import json
import sys
from typing import Annotated, Any

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from attento.errors import AttentoError


def run_query(
    operation: Annotated[str, typer.Argument(metavar="GRAPHQL", help="The operation, or - for stdin.")],
    variables: Annotated[str, typer.Option("--variables", metavar="JSON", help="A JSON object.")] = "{}",
    operation_name: Annotated[str | None, typer.Option("--operation-name", help="The one to run.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run one GraphQL operation and print its JSON."""
    from attento.api.client import Attento
    from attento.graphql.service import execute_once

    values = _parse_variables(variables)
    if operation == "-":
        operation = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    with Attento(workspace) as client:
        client.get_version()  # Raises the cause of a database error, which a response would omit.
        response = execute_once(client, operation, values, operation_name)
    sys.stdout.buffer.write(json.dumps(response, ensure_ascii=False, indent=2).encode() + b"\n")
    sys.stdout.flush()
    if "errors" in response:
        raise AttentoError(response["errors"][0]["message"])


def _parse_variables(variables: str) -> dict[str, Any]:
    try:
        values = json.loads(variables)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise AttentoError("""--variables is not a JSON object: write it as '{"name": "drills"}'.""")
    return values
