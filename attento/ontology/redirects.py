"""Redirects from the ids of nodes that are no longer mined to live nodes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from attento.ontology.records import Kind

# Between builds, the miners may reclassify a phrase within one of these groups.
_GROUPS: dict[str, str] = {Kind.CATEGORY: Kind.CONCEPT, Kind.ENTITY: Kind.CONCEPT, Kind.TOPIC: Kind.EVENT}


@dataclass(frozen=True, slots=True)
class NodeIdentity:
    id: str
    kind: str
    keys: Sequence[str]  # The key of the name, then those of the aliases.
    documents: Sequence[str]  # Those with role `self`: an item's variants, an event's news articles.
    weight: float


@dataclass(frozen=True, slots=True)
class RedirectTarget:
    id: str
    is_merged: bool = False  # The retired node joined one that already existed, rather than changing its id.


def find_redirects(
    retired_nodes: Sequence[NodeIdentity],
    live_nodes: Iterable[NodeIdentity],
    previous_ids: Set[str],
    previous_redirects: Mapping[str, RedirectTarget],
) -> dict[str, RedirectTarget]:
    """Match retired nodes to live ones by their documents, else by name, else through a previous redirect.

    `live_nodes` may be limited to those that share a document or a key with a retired node. `previous_ids`
    are those of them that the previous build had too, and `previous_redirects` is that build's result.
    """
    postings: dict[tuple[str, str], list[NodeIdentity]] = defaultdict(list)
    for node in live_nodes:
        for document in node.documents:
            postings["document", document].append(node)
        for key in node.keys:
            postings["key", key].append(node)
    matches = {node.id: _match_node(node, postings) for node in retired_nodes}
    redirects = {}
    for node in retired_nodes:
        previous = previous_redirects.get(node.id)
        # `previous.id` is either live or retired itself.
        target_id = matches[node.id] or (previous and matches.get(previous.id, previous.id))
        if previous and target_id == previous.id:
            redirects[node.id] = previous
        elif target_id:
            is_merged = target_id in previous_ids or bool(previous and previous.is_merged)
            redirects[node.id] = RedirectTarget(target_id, is_merged)
    return redirects


def _match_node(retired: NodeIdentity, postings: Mapping[tuple[str, str], list[NodeIdentity]]) -> str | None:
    def find_nodes(field: str, values: Sequence[str]) -> list[NodeIdentity]:
        nodes = (node for value in values for node in postings.get((field, value), ()))
        # Homonyms that each have their own documents are distinct.
        return [node for node in nodes if field == "document" or not (retired.documents and node.documents)]

    def rank_node(node: NodeIdentity) -> tuple[bool, int, float, str]:
        shared_count = len(set(retired.documents) & set(node.documents))
        return node.kind != retired.kind, -shared_count, -node.weight, node.id

    group = _GROUPS.get(retired.kind, retired.kind)
    candidates = (
        [node for node in find_nodes("document", retired.documents) if node.kind == retired.kind]
        or [
            node for node in find_nodes("key", retired.keys[:1]) if _GROUPS.get(node.kind, node.kind) == group
        ]
        or [node for node in find_nodes("key", retired.keys[1:]) if node.kind == retired.kind]
    )
    return min(candidates, key=rank_node).id if candidates else None
