"""The graph's constraints and indexes, its format and its owner."""

import re
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

from attento.cypher.connection import Graph, Transaction
from attento.cypher.driver_errors import UPGRADE_ADVICE
from attento.errors import AttentoError
from attento.runtime.workspace import check_format_version

FORMAT_VERSION = 1  # The number of the last file in `migrations/`.
BUILD_NODE = "(build:Attento:Build {id: 'attento:build'})"
"""The node that records the format, the owner and the last build."""
CHANGE_PROPERTIES = (
    *("new", "changed", "retired", "documents_new", "documents_changed", "documents_retired"),
    *("edges_new", "edges_changed", "edges_retired"),
)

_MIN_SERVER_VERSION = (5, 26)
_OFFLINE_INDEXES = "SHOW INDEXES YIELD name, state WHERE name IN $names AND state <> 'ONLINE' RETURN name"
_DEFINITION_PATTERN = re.compile(r"CREATE (CONSTRAINT|INDEX|FULLTEXT INDEX) (\w+)")
_TYPES_BY_KEYWORD = {"CONSTRAINT": "UNIQUENESS", "INDEX": "RANGE", "FULLTEXT INDEX": "FULLTEXT"}


class SchemaObject(NamedTuple):
    """One of Attento's constraints or indexes, all of which are on the label `Attento`."""

    name: str
    type: str
    properties: tuple[str, ...]


def check_schema(graph: Graph) -> bool:
    """Reject a graph of a newer format or of another workspace; return whether a build has finished."""
    records = graph.read(f"MATCH {BUILD_NODE} RETURN build")
    if not records:
        return False
    build = records[0]["build"]
    check_format_version(f"The graph at {graph.connection.uri}", build["format"], FORMAT_VERSION)
    if build["workspace"] != graph.workspace.id:
        raise AttentoError(
            f"The graph at {graph.connection.uri} was built by another workspace: "
            "name that one with --workspace, or use another database."
        )
    return build["finished"] is not None


def claim_graph(graph: Graph) -> None:
    """Record this workspace as the graph's owner, and create the unique id constraint."""
    check_schema(graph)
    check_server_version(graph)
    graph.run_transaction(partial(run_migrations, constraints=True))
    graph.write(
        f"MERGE {BUILD_NODE} ON CREATE SET build.workspace = $workspace, build.format = $format, "
        "build.number = 0, build.name = 'Last build'",
        workspace=graph.workspace.id,
        format=FORMAT_VERSION,
    )
    # Two workspaces may have claimed an empty database concurrently.
    check_schema(graph)


def migrate_schema(graph: Graph) -> None:
    """Migrate a claimed graph to `FORMAT_VERSION`, and wait until its indexes are online."""
    # Indexes are populated in the background, whereas creating a constraint blocks.
    graph.run_transaction(partial(run_migrations, constraints=False))
    graph.run_transaction(partial(run_migrations, constraints=True))
    statement = f"MATCH {BUILD_NODE} WHERE build.format < $format SET build.format = $format"
    graph.write(statement, format=FORMAT_VERSION)
    for record in graph.read(_OFFLINE_INDEXES, names=[item.name for item in list_schema_objects()]):
        graph.read("CALL db.awaitIndex($name, 86400)", name=record["name"])


def run_migrations(transaction: Transaction, *, constraints: bool) -> None:
    """Run the constraint statements or the others, in one transaction so that new indexes share a scan."""
    for statement in _read_migrations():
        if ("CONSTRAINT" in statement) == constraints:
            transaction.run(statement).consume()


def list_schema_objects() -> list[SchemaObject]:
    """Return the constraints and indexes that the migrations create."""
    return [
        SchemaObject(match[2], _TYPES_BY_KEYWORD[match[1]], tuple(re.findall(r"\bn\.(\w+)", statement)))
        for statement in _read_migrations()
        if (match := _DEFINITION_PATTERN.match(statement))
    ]


def check_server_version(graph: Graph) -> None:
    (kernel,) = graph.read(
        "CALL dbms.components() YIELD name, versions "
        "WHERE name = 'Neo4j Kernel' RETURN versions[0] AS version"
    )
    if tuple(map(int, re.findall(r"\d+", kernel["version"])[:2])) < _MIN_SERVER_VERSION:
        raise AttentoError(
            f"Neo4j at {graph.connection.uri} is version {kernel['version']}: {UPGRADE_ADVICE}."
        )


@cache
def _read_migrations() -> tuple[str, ...]:
    directory = files(__package__) / "migrations"
    paths = [directory / f"{number:03}.cypher" for number in range(1, FORMAT_VERSION + 1)]
    script = re.sub(r"(?m)^//.*$", "", "\n".join(path.read_text("utf-8") for path in paths))
    return tuple(filter(None, map(str.strip, script.split(";"))))
