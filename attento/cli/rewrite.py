from typing import Annotated

import typer

from attento.cli.json_lines import print_line, serialize_node
from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption


def rewrite_queries(
    queries: Annotated[list[str], typer.Argument(metavar="QUERY", help="Quote a multi-word query.")],
    first: Annotated[int, typer.Option("--first", help="The maximum length of each list.")] = 20,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print one JSON line per query: its concepts, entities, rewrites and the documents to boost."""
    from attento.api.client import Attento

    with Attento(workspace) as client:
        for query in queries:
            result = client.rewrite(query, first)
            record = {
                "query": query,
                "corrected": result.corrected,
                "concepts": list(map(serialize_node, result.concepts)),
                "entities": list(map(serialize_node, result.entities)),
                "rewrites": result.rewrites,
                "related": list(map(serialize_node, result.related)),
                "documents": [{"id": document.id, "title": document.title} for document in result.documents],
            }
            print_line(record)
