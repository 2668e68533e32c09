"""`attento eval`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from attento.cli.mine import TaskArgument
from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption


def command(
    kind: TaskArgument,
    file: Annotated[Path, typer.Argument(help="Labeled clusters as JSON lines; - for standard input.")],
    shipped: Annotated[bool, typer.Option("--shipped", help="Score the shipped models, not yours.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Score the models on labeled clusters, and print the scores as JSON."""
    from attento.api.cluster_files import read_examples
    from attento.api.mining import evaluate

    print(json.dumps(evaluate(kind.value, read_examples(file), None if shipped else workspace), indent=2))
