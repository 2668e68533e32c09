"""`attento mine`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, RayOption, WorkspaceOption


class MiningTask(StrEnum):
    CONCEPTS = "concepts"
    EVENTS = "events"


TaskArgument = Annotated[MiningTask, typer.Argument(metavar="concepts|events", show_default=False)]


def command(
    kind: TaskArgument,
    file: Annotated[Path, typer.Argument(help="JSON lines of {queries, titles}; - for standard input.")],
    ray: RayOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print a JSON line with the concept or the event of each cluster. Needs no database."""
    from attento.api import mining
    from attento.api.cluster_files import read_examples
    from attento.cli.json_lines import print_line

    clusters = [example.cluster for example in read_examples(file)]
    mine = mining.concepts if kind is MiningTask.CONCEPTS else mining.events
    for result in mine(clusters, workspace, ray):
        print_line(result._asdict())
