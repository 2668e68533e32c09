from pathlib import Path
from typing import Annotated, Any

import typer

from attento.cli.file_options import DateOrderOption, EncodingOption
from attento.cli.json_lines import print_line, serialize_node
from attento.cli.options import DEFAULT_WORKSPACE, ColumnOption, RayOption, WorkspaceOption
from attento.ingestion.options import ReadOptions


def tag_documents(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of documents, as `build` takes.")],
    column: ColumnOption = None,
    encoding: EncodingOption = "utf-8",
    date_order: DateOrderOption = None,
    ray: RayOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print one JSON line of tags per document, in input order."""
    from attento.api.client import Attento
    from attento.ingestion.document_reader import read_documents

    documents: Any = read_documents(file, ReadOptions(tuple(column or ()), encoding, date_order))
    with Attento(workspace) as client:
        for tagging in client.tag_all(documents, ray=ray):
            tags = [
                {"attention": serialize_node(node), "score": score, "reason": reason}
                for node, score, reason in tagging.tags
            ]
            print_line({"id": tagging.id, "tags": tags})
