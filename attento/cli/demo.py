import shlex
import sys
from contextlib import ExitStack

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from attento.cli.progress import show_progress
from attento.cli.serve import DEFAULT_HOST, DEFAULT_PORT, HostOption, PortOption, serve_until_stopped

QUERY = '{ concept(name: "backpacking tents") { aliases entities { name } ancestors { name kind } } }'


def run_demo(
    host: HostOption = DEFAULT_HOST,
    port: PortOption = DEFAULT_PORT,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Build the synthetic sample log and serve it."""
    from attento.api.building import build_workspace, open_sample_workspace
    from attento.graphql.server import open_listener

    listener = open_listener(host, port)
    with ExitStack() as stack:
        with show_progress() as progress:
            sources = stack.enter_context(open_sample_workspace(workspace, progress))
            report = build_workspace(workspace, sources, progress=progress)
        print(report.render_text(), end="\n\n")
        query_command = shlex.join([sys.argv[0], "query", "--workspace", str(workspace.resolve()), QUERY])
        serve_until_stopped(workspace, listener, f"Try, in another terminal:\n  {query_command}")
