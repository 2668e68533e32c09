"""The resolver context, which runs blocking calls off the event loop and charges them to the request."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any, TypeVar, TypeVarTuple

import strawberry

from attento.api.client import Attento
from attento.api.queries import DEFAULT_FIRST, GraphQueries, Page, traversals
from attento.graphql.batching import Batcher, BatchQuery
from attento.graphql.limits import Limits
from attento.graphql.scheduler import Job

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

IO_THREAD_COUNT = 16
CPU_THREAD_COUNT = 2
ROW_COST = 2e-5
"""The estimated cost of each row that a batched read may return."""


class SharedResources:
    """One per server. CPU-bound calls have separate slots, so they never queue ahead of a read."""

    def __init__(self, client: Attento, limits: Limits) -> None:
        self.client, self.queries, self.limits = client, GraphQueries(client), limits
        self.io_slots, self.cpu_slots = (
            asyncio.Semaphore(IO_THREAD_COUNT),
            asyncio.Semaphore(CPU_THREAD_COUNT),
        )
        self._executor = ThreadPoolExecutor(IO_THREAD_COUNT, "attento-read")
        self.batcher = Batcher(self.run_shared)

    def run_shared(self, function: Callable[[], T]) -> asyncio.Future[T]:
        """Run work that belongs to no single request."""
        return asyncio.get_running_loop().run_in_executor(self._executor, function)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class Context:
    """One per request."""

    def __init__(self, resources: SharedResources, job: Job) -> None:
        self._resources, self.job = resources, job
        self.client, self.queries, self.limits = resources.client, resources.queries, resources.limits
        self._query_character_count = 0

    def load_key(self, function: Callable[..., list[T]], key: str, *arguments: Hashable) -> Awaitable[T]:
        """Return the result of `function(keys, *arguments)` for `key`, batched across fields and requests."""
        return self._load_batched((function, arguments), key, 1)

    def traverse_edges(self, id_: str, traversal: traversals.Traversal[T], page: Page) -> Awaitable[list[T]]:
        return self._load_batched((self.queries.traverse_edges, (traversal, page)), id_, page.first)

    def run_io(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> Coroutine[Any, Any, T]:
        return self.job.run_call(partial(function, *arguments), self._resources.io_slots)

    def run_cpu(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> Coroutine[Any, Any, T]:
        return self.job.run_call(partial(function, *arguments), self._resources.cpu_slots)

    def add_query_characters(self, character_count: int) -> None:
        """Count the characters of a query to rewrite, and cancel the request's work past the limit."""
        self._query_character_count += character_count
        if error := self.limits.get_query_size_error(self._query_character_count):
            self.job.cancel_work(error)

    def _load_batched(self, query: BatchQuery, key: str, rows_per_key: int) -> asyncio.Future[Any]:
        self.job.add_cost(ROW_COST * max(rows_per_key, DEFAULT_FIRST))
        batcher = self._background_batcher if self.job.is_background else self._resources.batcher
        return batcher.load_key(query, key, rows_per_key)

    @cached_property
    def _background_batcher(self) -> Batcher:
        """A cheap request must not wait for a statement that it shares with an expensive one."""
        return Batcher(lambda function: asyncio.create_task(self.run_io(function)))


Info = strawberry.Info[Context, None]
