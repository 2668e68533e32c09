"""Correction mutations, review queues and the summary of the last build."""

from collections.abc import Callable
from typing import Any

import strawberry
from strawberry import ID

from attento.api.curation import Curation
from attento.api.queries import DEFAULT_FIRST, LastBuild, Link, Page
from attento.graphql.context import Info
from attento.graphql.resolvers.types import Attention, Edge, declare_field
from attento.ontology.corrections.records import Correction, Status
from attento.ontology.records import EdgeType, Kind, Node

strawberry.enum(Status, name="CorrectionStatus")


@strawberry.type(name="Correction", description="A curator's edit. Every build replays it.")
class CorrectionType:
    id: ID
    time: str = strawberry.field(description="ISO 8601.")
    action: str = strawberry.field(
        description="approve, reject, rename, merge, add-edge, remove-edge, block or undo."
    )
    subject: ID | None = strawberry.field(description="A node, an edge's source, or the correction undone.")
    subject_name: str | None = strawberry.field(description="The name at the time of the correction.")
    target: ID | None = strawberry.field(description="An edge's target, or the node merged into.")
    target_name: str | None
    type: str | None = strawberry.field(description="An edge's type, as submitted.")
    role: str | None
    text: str | None = strawberry.field(description="The new name, or the blocked phrase.")
    status: Status
    reason: str | None = strawberry.field(description="Why the status is REFUSED or DORMANT.")

    @declare_field(str, "A one-line description.")
    def summary(self) -> str:
        return str(self)


@strawberry.type(name="Build", description="What a build changed. Node counts exclude documents.")
class BuildType:
    number: int
    finished: str = strawberry.field(description="ISO 8601.")
    new: int
    changed: int
    retired: int
    documents_new: int
    documents_changed: int
    documents_retired: int
    edges_new: int
    edges_changed: int
    edges_retired: int

    @declare_field(list[Attention], "The new nodes, by descending weight.")
    async def added(self, info: Info, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Node]:
        page = Page(first, offset)
        return await info.context.run_io(info.context.queries.list_added_nodes, self.number, page)


@strawberry.type
class Query:
    @declare_field(list[CorrectionType], "Newest first; with `node`, those that name or changed that id.")
    async def corrections(
        self, info: Info, node: ID | None = None, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Correction]:
        page = Page(first, offset)
        log = reversed(await info.context.run_io(info.context.queries.read_corrections))
        return [row for row in log if not node or node in (row.subject, row.target, *row.nodes)][page.slice]

    @declare_field(list[Edge], "Unapproved mined edges, highest traffic and lowest confidence first.")
    async def review_edges(
        self, info: Info, type: EdgeType = EdgeType.IS_A, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Link]:
        page = Page(first, offset)
        return await info.context.run_io(info.context.queries.list_low_confidence_edges, type, page)

    @declare_field(list[Attention], "Unapproved nodes, highest traffic and lowest confidence first.")
    async def review_nodes(
        self, info: Info, kind: Kind = Kind.CONCEPT, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Node]:
        page = Page(first, offset)
        return await info.context.run_io(info.context.queries.list_low_confidence_nodes, kind, page)

    @declare_field(BuildType)
    async def last_build(self, info: Info) -> LastBuild:
        return await info.context.run_io(info.context.queries.get_last_build)


def _declare_edge_mutation(method: Callable[..., Correction], description: str) -> Any:
    async def correct_edge(
        info: Info, source: ID, target: ID, type: EdgeType = EdgeType.IS_A, role: str | None = None
    ) -> Correction:
        return await info.context.run_io(method, info.context.client.curation, source, target, type, role)

    return declare_field(CorrectionType | None, description)(correct_edge)


@strawberry.type(description="Nodes are ids or unique names. An invalid correction gives null and an error.")
class Mutation:
    @declare_field(CorrectionType | None, "Marks a node as correct. It remains even if no longer mined.")
    async def approve(self, info: Info, node: ID) -> Correction:
        return await info.context.run_io(info.context.client.curation.approve, node)

    @declare_field(CorrectionType | None, "Removes a node and its edges.")
    async def reject(self, info: Info, node: ID) -> Correction:
        return await info.context.run_io(info.context.client.curation.reject, node)

    @declare_field(CorrectionType | None, "The id is unchanged, and the old name becomes an alias.")
    async def rename(self, info: Info, node: ID, name: str) -> Correction:
        return await info.context.run_io(info.context.client.curation.rename, node, name)

    @declare_field(CorrectionType | None, "Moves the names, edges and weight of `node` to `into`.")
    async def merge(self, info: Info, node: ID, into: ID) -> Correction:
        return await info.context.run_io(info.context.client.curation.merge, node, into)

    approve_edge = _declare_edge_mutation(Curation.approve_edge, "Marks an edge as correct.")
    add_edge = _declare_edge_mutation(Curation.add_edge, "IS_A goes from child to parent, without cycles.")
    remove_edge = _declare_edge_mutation(Curation.remove_edge, "No later build restores the edge.")

    @declare_field(CorrectionType | None, "No node may have this phrase as its name or as an alias.")
    async def block(self, info: Info, phrase: str) -> Correction:
        return await info.context.run_io(info.context.client.curation.block, phrase)

    @declare_field(CorrectionType | None, "Reverts a correction.")
    async def undo(self, info: Info, correction: ID) -> Correction:
        return await info.context.run_io(info.context.client.curation.undo, correction)
