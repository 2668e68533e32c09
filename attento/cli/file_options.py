"""The options of the commands that read files."""

from pathlib import Path
from typing import Annotated

import typer

from attento.ingestion.options import DateOrder

DocumentsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--documents", metavar="FILE", help="A table of id or url, title, text, published, category."
    ),
]
EntitiesOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--entities", metavar="FILE", help="A list of names, or a table of name, aliases, concept, category."
    ),
]
CategoriesOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--categories", metavar="FILE", help="A tree as paths, as ids and parents, or as tier columns."
    ),
]
EncodingOption = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="The text encoding, such as cp1252 or gb18030.")
]
DateOrderOption = Annotated[
    DateOrder | None, typer.Option("--date-order", help="How to read dates such as 01/02/2024.")
]
