from typing import Annotated

import typer

from attento.cli.json_lines import print_line
from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from attento.errors import AttentoError


def print_story_tree(
    event: Annotated[str, typer.Argument(metavar="EVENT", help="Its id or name, or a news article id.")],
    first: Annotated[int, typer.Option("--first", help="The maximum number of events in the tree.")] = 20,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print an event's story tree: one JSON line per branch, in chronological order."""
    from attento.api.client import Attento

    with Attento(workspace) as client:
        tree = client.story_tree(event, first)
        if tree is None:
            article = client.document(event)
            match = next(iter(article.events(1)), None) if article else client.event(event)
            tree = client.story_tree(match.id, first) if match else None
    if tree is None:
        raise AttentoError(f"There is no event `{event}`: pass an event's id or name, or an article id.")
    for branch in tree.branches:
        events = [
            {"id": node.id, "name": node.name, "time": node.time and node.time.isoformat()}
            for node in branch.events
        ]
        print_line({"name": branch.name, "parent": branch.parent, "events": events})
