"""A batching executor: it resolves one field at a time for a batch of objects.

An attribute field then costs one list comprehension. A node that occurs several times in a batch is completed
once, and its multiplicity, the number of its copies in the response, is charged against the size limits.
Each batch is completed to its leaves before the next is read, so a response that grows exponentially with its
depth is rejected after a few statements.

Strawberry's resolvers run unchanged; a test checks that responses equal those of its executor.
An error sets the whole enclosing root field to null.
"""

import asyncio
from collections.abc import Awaitable
from inspect import isawaitable
from itertools import compress
from operator import mul
from typing import Any, TypeVar

import graphql
from graphql.execution import VariableValues, get_argument_values
from graphql.pyutils import Path, Undefined, is_awaitable

from attento.api.queries import DEFAULT_FIRST, MAX_FIRST
from attento.graphql.batching import MAX_KEYS, compute_batch_size
from attento.graphql.context import Context
from attento.graphql.errors import format_error
from attento.graphql.operation import Operation, PlannedField, make_lists_preemptible
from attento.ontology.records import Document, Node
from attento.runtime.executor import split_into_shards

T = TypeVar("T")

YIELD_INTERVAL = 1000
"""The number of values between yields to the event loop, so that a large response blocks no other."""
VALUE_COST = 2e-6
MAX_INLINE_LIST_LENGTH = 16
"""Strawberry converts a longer argument in a thread."""
MAX_UNPROBED_FIRST = 100
"""With a larger `first`, a batch has few keys, so short lists are first read with `DEFAULT_FIRST`."""


class Execution:
    """Each `multiplicities` parameter has an entry for each of the sources or values beside it."""

    def __init__(self, operation: Operation, variables: VariableValues, context: Context) -> None:
        self._operation, self._variables, self._context = operation, variables, context
        self._job, self._limits = context.job, context.limits
        self._object_count = self._byte_count = self._values_since_yield = 0
        self.errors: list[Exception] = []
        self._formatted_errors: list[dict[str, Any]] = []

    async def execute_operation(self) -> dict[str, Any]:
        fields = self._operation.plan_fields(self._operation.root_type, self._variables)
        if self._operation.is_mutation:
            values = [await self._resolve_root_field(field) for field in fields]
        else:
            values = await _await_all([self._resolve_root_field(field) for field in fields])
        data = {field.key: value for field, value in zip(fields, values, strict=True)}
        if not self.errors:
            return {"data": data}
        required = (data[field.key] for field in fields if graphql.is_non_null_type(field.definition.type))
        return {"data": None if None in required else data, "errors": self._formatted_errors}

    async def _resolve_root_field(self, field: PlannedField) -> Any:
        try:
            return (await self._resolve_field(field, [None], [1]))[0]
        except Exception as error:
            self.errors.append(error)
            location = graphql.GraphQLError("", field.node, path=[field.key]).formatted
            self._formatted_errors.append({**location, **format_error(error)})
            return None

    async def _resolve_field(
        self, field: PlannedField, sources: list[Any], multiplicities: list[int]
    ) -> list[Any]:
        """Return the completed value of `field` for each of `sources`."""
        self._add_size(byte_count=sum(multiplicities) * (len(field.key) + 8))
        if field.getter:
            values = list(map(field.getter, sources))
        else:
            arguments = get_argument_values(field.definition, field.node, self._variables)
            if len(sources) > compute_batch_size(arguments.get("first") or 1):
                return await self._resolve_in_batches(field, sources, multiplicities, arguments)
            values = await self._call_resolver(field, sources, arguments)
        return await self._complete_values(field, field.definition.type, values, multiplicities)

    async def _resolve_in_batches(
        self, field: PlannedField, sources: list[Any], multiplicities: list[int], arguments: dict[str, Any]
    ) -> list[Any]:
        completed: dict[int, Any] = {}

        async def resolve_rows(rows: list[int], arguments: dict[str, Any]) -> dict[int, Any]:
            values = await self._call_resolver(field, [sources[row] for row in rows], arguments)
            return dict(zip(rows, values, strict=True))

        async def complete_rows(values_by_row: dict[int, Any]) -> None:
            values, counts = list(values_by_row.values()), [multiplicities[row] for row in values_by_row]
            results = await self._complete_values(field, field.definition.type, values, counts)
            completed.update(zip(values_by_row, results, strict=True))

        first = arguments.get("first") or 1
        # The most repeated sources and the longest lists come first: they exceed a limit soonest.
        order = sorted(range(len(sources)), key=multiplicities.__getitem__, reverse=True)
        for rows in split_into_shards(order, MAX_KEYS):
            short_lists = {}
            if MAX_UNPROBED_FIRST < first <= MAX_FIRST:
                pages = await resolve_rows(rows, {**arguments, "first": DEFAULT_FIRST})
                short_lists = {row: page for row, page in pages.items() if len(page) < DEFAULT_FIRST}
            remaining_rows = [row for row in rows if row not in short_lists]
            for batch in split_into_shards(remaining_rows, compute_batch_size(first)):
                await complete_rows(await resolve_rows(batch, arguments))
            await complete_rows(short_lists)
        return [completed[row] for row in range(len(sources))]

    async def _call_resolver(
        self, field: PlannedField, sources: list[Any], arguments: dict[str, Any]
    ) -> list[Any]:
        resolve, info = field.definition.resolve or graphql.default_field_resolver, self._build_info(field)
        list_length = max((len(value) for value in arguments.values() if isinstance(value, list)), default=0)
        self._limits.check_list_length(list_length)

        def call_for_sources(arguments: dict[str, Any]) -> list[Any]:
            return [resolve(source, info, **arguments) for source in sources]

        if list_length > MAX_INLINE_LIST_LENGTH:
            values = await self._context.run_cpu(call_for_sources, make_lists_preemptible(arguments))
        else:
            values = call_for_sources(arguments)
        return await _await_all(values) if isawaitable(values[0]) else values

    async def _complete_values(
        self, field: PlannedField, type_: Any, values: list[Any], multiplicities: list[int]
    ) -> list[Any]:
        self._values_since_yield += len(values)
        if self._values_since_yield > YIELD_INTERVAL:
            self._job.add_cost(VALUE_COST * YIELD_INTERVAL)
            await self._job.yield_to_foreground()
            self._values_since_yield = 0
        non_null = [value for value in values if value is not None and value is not Undefined]
        if isinstance(type_, graphql.GraphQLNonNull):
            if len(non_null) < len(values):
                raise TypeError(f"{field.parent_type.name}.{field.node.name.value} cannot be null")
            type_ = type_.of_type
        if not non_null:
            return [None] * len(values)
        if len(non_null) == len(values):
            return await self._complete_non_null(field, type_, values, multiplicities)
        is_present = [value is not None and value is not Undefined for value in values]
        multiplicities = list(compress(multiplicities, is_present))
        completed = iter(await self._complete_non_null(field, type_, non_null, multiplicities))
        return [next(completed) if has_value else None for has_value in is_present]

    async def _complete_non_null(
        self, field: PlannedField, type_: Any, values: list[Any], multiplicities: list[int]
    ) -> list[Any]:
        if graphql.is_leaf_type(type_):
            is_serialized = type_ is graphql.GraphQLString and set(map(type, values)) == {str}
            completed = values if is_serialized else list(map(type_.coerce_output_value, values))
            if isinstance(completed[0], str):
                character_count = sum(map(mul, map(len, completed), multiplicities))
                self._add_size(byte_count=character_count + 3 * sum(multiplicities))
            return completed
        if isinstance(type_, graphql.GraphQLList):
            lists = [list(value) for value in values]
            flattened = [item for items in lists for item in items]
            counts = [count for items, count in zip(lists, multiplicities, strict=True) for _ in items]
            completed_items = iter(await self._complete_values(field, type_.of_type, flattened, counts))
            return [[next(completed_items) for _ in items] for items in lists]
        self._add_size(object_count=sum(multiplicities))
        is_concrete = isinstance(type_, graphql.GraphQLObjectType)
        complete = self._complete_objects if is_concrete else self._complete_abstract
        records = {value.id: value for value in values if isinstance(value, Node | Document)}
        if len(records) in (0, len(values)):
            return await complete(field, type_, values, multiplicities)
        totals = dict.fromkeys(records, 0)
        for value, count in zip(values, multiplicities, strict=True):
            totals[value.id] += count
        objects = await complete(field, type_, list(records.values()), list(totals.values()))
        objects_by_id = dict(zip(records, objects, strict=True))
        return [objects_by_id[value.id] for value in values]

    async def _complete_abstract(
        self, field: PlannedField, type_: Any, sources: list[Any], multiplicities: list[int]
    ) -> list[Any]:
        resolve_type, info = type_.resolve_type or graphql.default_type_resolver, self._build_info(field)
        type_names: list[Any] = [resolve_type(source, info, type_) for source in sources]
        groups: dict[str, tuple[list[Any], list[int]]] = {
            name: ([], []) for name in dict.fromkeys(type_names)
        }
        for name, source, count in zip(type_names, sources, multiplicities, strict=True):
            groups[name][0].append(source)
            groups[name][1].append(count)
        types = self._operation.schema.type_map
        objects = await _await_all(
            [self._complete_objects(field, types[key], *groups[key]) for key in groups]
        )
        objects_by_type = dict(zip(groups, map(iter, objects), strict=True))
        return [next(objects_by_type[name]) for name in type_names]

    async def _complete_objects(
        self, parent: PlannedField, type_: Any, sources: list[Any], multiplicities: list[int]
    ) -> list[Any]:
        if not (fields := self._operation.plan_fields(type_, self._variables, parent)):
            return [{} for _ in sources]
        resolve, batch = self._resolve_field, (sources, multiplicities)
        resolved = iter(await _await_all([resolve(field, *batch) for field in fields if not field.getter]))
        columns = [await resolve(field, *batch) if field.getter else next(resolved) for field in fields]
        keys = [field.key for field in fields]
        return [dict(zip(keys, row, strict=False)) for row in zip(*columns, strict=True)]

    def _add_size(self, object_count: int = 0, byte_count: int = 0) -> None:
        self._object_count += object_count
        self._byte_count += byte_count
        if error := self._limits.get_response_size_error(self._object_count, self._byte_count):
            self._job.cancel_work(error)
            raise error

    def _build_info(self, field: PlannedField) -> Any:
        unused: Any = None
        return graphql.GraphQLResolveInfo(
            field_name=field.node.name.value,
            field_nodes=[details.node for details in field.details],
            return_type=field.definition.type,
            parent_type=field.parent_type,
            path=Path(None, field.key, field.parent_type.name),
            schema=self._operation.schema,
            fragments=self._operation.fragments,
            root_value=None,
            operation=self._operation.definition,
            variable_values=self._variables,
            context=self._context,
            is_awaitable=is_awaitable,
            abort_signal=None,
            async_helpers=unused,
        )


async def _await_all(awaitables: list[Awaitable[T]]) -> list[T]:
    """Like `asyncio.gather`, but create no task for a single awaitable and cancel the rest after an error."""
    if len(awaitables) < 2:
        return [await awaitable for awaitable in awaitables]
    tasks = [asyncio.ensure_future(awaitable) for awaitable in awaitables]
    try:
        return await asyncio.gather(*tasks)
    except Exception:
        for task in tasks:
            task.cancel()
        raise
