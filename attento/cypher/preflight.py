"""The checks that precede a build's mining, so that a server that would reject the graph fails it early."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from functools import partial
from uuid import uuid4

from attento.cypher import schema
from attento.cypher.conflicts import check_schema_conflicts
from attento.cypher.connection import Graph, Transaction
from attento.cypher.writer import warm_up_server
from attento.cypher.written_elements import STRING_LIST, WRITTEN_ELEMENTS, WrittenElement
from attento.runtime.progress import Progress

_SAMPLE_VALUES = {
    STRING_LIST: [""],
    "FLOAT": 0.0,
    "INTEGER": 0,
    "BOOLEAN": True,
    "DATE": date(2000, 1, 1),
    "ZONED DATETIME": datetime(2000, 1, 1, tzinfo=UTC),
}


class _RollbackError(Exception):
    """Aborts a transaction whose statements have all succeeded."""


@contextmanager
def run_preflight(graph: Graph, progress: Progress) -> Iterator[Progress]:
    """Check the server for a block that mines, and yield the `Progress` that the block must report to.

    An external server is checked on entry. A local server is still starting, so it is checked in the
    background, and the first progress report after a failed check raises its error.
    """
    executor = ThreadPoolExecutor(1, "attento-preflight")
    try:
        if graph.database.local_server:
            check = executor.submit(check_build_requirements, graph)
            executor.submit(warm_up_server, graph)

            def report_progress(step: str, completed: int, total: int | None) -> None:
                if check.done():
                    check.result()
                progress(step, completed, total)

            yield report_progress
            check.result()
        else:
            check_build_requirements(graph)
            yield progress
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
    # The schema or the owner may have changed during the mining.
    schema.check_schema(graph)
    check_schema_conflicts(graph)


def check_build_requirements(graph: Graph) -> None:
    """Reject a server whose version, owner, schema or privileges would fail a build. It commits nothing."""
    schema.check_server_version(graph)
    schema.check_schema(graph)
    check_schema_conflicts(graph)
    # Grants, denials and read-only settings interact, so the server decides: each kind of write is attempted.
    _run_and_roll_back(graph, _write_sample_elements)
    _run_and_roll_back(graph, partial(schema.run_migrations, constraints=False))
    _run_and_roll_back(graph, partial(schema.run_migrations, constraints=True))


def _run_and_roll_back(graph: Graph, callback: Callable[[Transaction], None]) -> None:
    def run_callback(transaction: Transaction) -> None:
        callback(transaction)
        raise _RollbackError

    with suppress(_RollbackError):
        graph.run_transaction(run_callback)


def _write_sample_elements(transaction: Transaction) -> None:
    """Create one of each element that a build writes, then delete it."""
    patterns, labeled_nodes, node_names = [], [], []
    for index, element in enumerate(WRITTEN_ELEMENTS):
        labels = ":".join(element.labels)
        if element.entity_type == "NODE":
            node_names.append(f"n{index}")
            labeled_nodes.append(f"n{index}:{labels}")
            patterns.append(f"(n{index}:{labels} $p{index})")
        else:
            patterns.append(f"(n0)-[:{labels} $p{index}]->(n1)")
    # Retirement removes labels; a privilege on deletion may depend on them, so they are set again.
    statement = (
        f"CREATE {', '.join(patterns)} REMOVE {', '.join(labeled_nodes)} SET {', '.join(labeled_nodes)} "
        f"DETACH DELETE {', '.join(node_names)}"
    )
    parameters = {f"p{index}": _create_properties(element) for index, element in enumerate(WRITTEN_ELEMENTS)}
    transaction.run(statement, parameters).consume()


def _create_properties(element: WrittenElement) -> dict[str, object]:
    return {
        name: uuid4().hex if type_ == "STRING" else _SAMPLE_VALUES[type_]
        for name, type_ in element.property_types.items()
    }
