"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WORKSPACE = Path(".attento")

WorkspaceOption = Annotated[
    Path,
    typer.Option("--workspace", envvar="ATTENTO_WORKSPACE", metavar="DIR", help="The workspace directory."),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="ROLE=COLUMN", help="Map a column by header or position: title=Titel, url=4."
    ),
]
RayOption = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Run on the Ray cluster at this HOST:PORT.")
]
