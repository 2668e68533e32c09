"""Cypher projections of nodes and documents, and their conversion to records.

Curators edit properties manually, so each is coerced: one malformed value must not fail a response.
"""

from collections.abc import Callable, Mapping
from datetime import date
from math import isfinite
from typing import Any

from attento.ontology.records import Document, Kind, Node

Row = list[Any]
Runner = Callable[[str, Mapping[str, Any]], list[Row]]  # Runs a statement with its parameters.

ATTENTION_KINDS = tuple(kind for kind in Kind if kind is not Kind.TRIGGER)
_KINDS_BY_LABEL = {kind.label: kind for kind in Kind}


def join_labels(*kinds: Kind) -> str:
    return f"({'|'.join(kind.label for kind in kinds)})"


ATTENTION_LABELS = join_labels(*ATTENTION_KINDS)
NODE_LABELS = join_labels(*Kind)
ALL_LABELS = f"({NODE_LABELS}|Document)"


def match_live(variable: str, labels: str) -> str:
    """Return the predicate that `variable` is an Attento node with one of `labels` and is not retired."""
    return f"{variable}:Attento&{labels} AND coalesce({variable}.retired, false) <> true"


def order_by_weight(variable: str) -> str:
    return f"coalesce({variable}.weight, 0) DESC, {variable}.id"


def project_node(n: str) -> str:
    return f"""[{n}.id, labels({n}), {n}.name, {n}.aliases, {n}.weight, {n}.spellings,
    toStringOrNull({n}.first_seen), toStringOrNull({n}.last_seen), {n}.trend,
    toStringOrNull({n}.time), {n}.cluster]"""


def project_document(d: str) -> str:
    """Omit the text, which is long and rarely requested."""
    return f"[{d}.id, {d}.name, {d}.url, toStringOrNull({d}.published), {d}.category, {d}.weight]"


def fetch_nodes(run: Runner, statement: str, **parameters: Any) -> list[Node]:
    return [to_node(row) for (row,) in run(statement, parameters)]


def to_node(row: Row) -> Node:
    id_, labels, name, aliases, weight, spellings, first_seen, last_seen, trend, time, cluster = row
    return Node(
        id=str(id_),
        kind=next(_KINDS_BY_LABEL[label] for label in labels if label in _KINDS_BY_LABEL),
        name=str(id_ if name is None else name),
        aliases=_to_strings(aliases),
        weight=to_number(weight) or 0.0,
        spellings=_to_strings(spellings),
        first_seen=_to_date(first_seen),
        last_seen=_to_date(last_seen),
        trend=to_number(trend),
        time=_to_date(time),
        cluster=_to_string(cluster),
    )


def to_document(row: Row, text: object = None) -> Document:
    id_, title, url, published, category = map(_to_string, row[:5])
    weight = to_number(row[5]) or 0.0
    return Document(str(id_), title or "", url, _to_string(text), _to_date(published), category, weight)


def to_number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and isfinite(value) else None


def _to_string(value: object) -> str | None:
    return None if value is None else str(value)


def _to_strings(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    return tuple(map(str, value)) if isinstance(value, list) else (str(value),)


def _to_date(value: str | None) -> date | None:
    try:
        return date.fromisoformat(value[:10]) if value else None
    except ValueError:
        return None
