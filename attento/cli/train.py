"""`attento train`."""

from pathlib import Path
from typing import Annotated

import typer

from attento.cli.mine import TaskArgument
from attento.cli.options import DEFAULT_WORKSPACE, ColumnOption, WorkspaceOption
from attento.cli.progress import show_progress


def command(
    kind: TaskArgument,
    files: Annotated[
        list[Path], typer.Argument(help="Labeled clusters as JSON lines; or logs and documents.")
    ],
    epochs: Annotated[
        int | None,
        typer.Option(min=1, max=1000, help="Passes over the data; the default depends on its size."),
    ] = None,
    dependency_edges: Annotated[
        bool | None,
        typer.Option(help="Parse each text, which is slower; by default as the shipped model does."),
    ] = None,
    column: ColumnOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Train models on your data. In the workspace they override the shipped ones."""
    from attento.api.mining import MIN_TRAINING_EXAMPLES, train_models

    with show_progress() as progress:
        results = train_models(
            kind.value,
            files,
            workspace,
            epochs=epochs,
            dependency_edges=dependency_edges,
            columns=column or (),
            progress=progress,
        )
    for result in results:
        if result.path:
            print(f"Trained {result.model} on {result.clusters:,} clusters: {result.path}")
        else:
            shortfall = f"{result.clusters} of the {MIN_TRAINING_EXAMPLES} clusters needed"
            print(f"Did not train {result.model}: {shortfall}.")
