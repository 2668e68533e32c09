import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

if TYPE_CHECKING:
    from socket import socket

    from attento.api.client import Attento

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000

HostOption = Annotated[str, typer.Option("--host", help="A non-loopback address requires ATTENTO_TOKEN.")]
PortOption = Annotated[int, typer.Option("--port", min=0, max=65535, help="0 selects a free port.")]


def serve_api(
    host: HostOption = DEFAULT_HOST,
    port: PortOption = DEFAULT_PORT,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Serve the explorer and the GraphQL API."""
    from attento.graphql.server import open_listener

    serve_until_stopped(workspace, open_listener(host, port))


def serve_until_stopped(workspace: Path, listener: "socket", footer: str = "") -> None:
    """Print the addresses, and then `footer`, once the server is ready."""
    from attento.graphql.server import run_server

    def print_addresses(address: str, link_token: str | None, client: "Attento") -> None:
        connection = client.graph.connection
        status_command = shlex.join(["attento", "db", "status", "--workspace", str(client.root)])
        lines = [
            f"Explorer       {address}/" + (f"#token={link_token}" if link_token else ""),
            f"GraphQL        {address}/graphql",
            f"Neo4j Browser  {connection.build_browser_link()}",
            *([f"               for its password: {status_command}"] if connection.is_local else []),
            *([f"\n{footer}\n"] if footer else []),
            "Press Ctrl+C to stop.",
        ]
        print(*lines, sep="\n", flush=True)

    run_server(workspace, listener, print_addresses)
