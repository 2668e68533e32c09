from typing import Annotated

import typer

from attento.cli.json_lines import print_line
from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption


def suggest_keywords(
    seeds: Annotated[list[str], typer.Argument(metavar="SEED", help="Quote a multi-word seed.")],
    first: Annotated[int, typer.Option("--first", help="The maximum number of keywords per seed.")] = 20,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print one JSON line per seed: related keywords, flagging those that do not merely contain it."""
    from attento.api.client import Attento

    with Attento(workspace) as client:
        for seed in seeds:
            keywords = [
                {"text": keyword.text, "score": keyword.score, "nonObvious": keyword.non_obvious}
                for keyword in client.suggest_keywords(seed, first)
            ]
            print_line({"seed": seed, "keywords": keywords})
