"""Maps a request body to a response, for both the server and `attento query`."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

import orjson
from cachetools import LRUCache

from attento.api.client import Attento
from attento.graphql.context import Context, SharedResources
from attento.graphql.errors import (
    CancelledRequestError,
    InvalidRequestError,
    Response,
    build_error_response,
    format_error,
    is_unavailable,
    logger,
)
from attento.graphql.execution import Execution
from attento.graphql.limits import MEGABYTE, Limits
from attento.graphql.operation import Operation, parse_operation
from attento.graphql.preloader import Preloader
from attento.graphql.response_cache import ENTRY_OVERHEAD_BYTES, ResponseCache
from attento.graphql.scheduler import Job, Scheduler
from attento.graphql.schema import schema

MAX_CACHED_REQUEST_BYTES = 8192
"""A larger request is not cached, and is parsed off the event loop."""
MAX_ENTRY_FRACTION = 1 / 16
"""The fraction of the response cache that one entry may use."""
BYTE_COST = 1e-6
"""The estimated cost of each byte of a request, so that a large one starts in the background."""
DISCONNECT_WATCH_DELAY_SECONDS = 0.05
"""Most requests end sooner, and need no task that waits for a disconnect."""

DisconnectWaiter = Callable[[], Awaitable[None]]
OperationKey = tuple[str, str | None]
"""The `query` and `operationName` of a request."""

_MUTATION_FORBIDDEN_RESPONSE = build_error_response(
    403,
    "A mutation must be sent by POST with the header `Authorization: Bearer TOKEN`, "
    "where TOKEN is ATTENTO_TOKEN or else the token in the link that `attento serve` printed.",
)


def _parse_request(body: bytes | bytearray) -> tuple[OperationKey, dict[str, Any]]:
    try:
        payload = orjson.loads(body)
    except orjson.JSONDecodeError:
        raise InvalidRequestError('The body is not JSON in UTF-8; send {"query": "..."}.') from None
    if isinstance(payload, list):
        raise InvalidRequestError("Send one operation, not a batch; use aliases to request several fields.")
    if not isinstance(payload, dict) or not isinstance(payload.get("query"), str):
        raise InvalidRequestError('The request has no operation; send {"query": "..."}.')
    variables, name = payload.get("variables"), payload.get("operationName")
    if not isinstance(variables, dict | None) or not isinstance(name, str | None):
        raise InvalidRequestError("`variables` must be a JSON object and `operationName` a string.")
    return (payload["query"], name or None), variables or {}


@contextmanager
def _abort_on_disconnect(job: Job, wait_for_disconnect: DisconnectWaiter | None) -> Iterator[None]:
    async def watch_client(wait: DisconnectWaiter) -> None:
        await wait()
        job.abort_request(CancelledRequestError("The client has disconnected."))

    def start_watching() -> None:
        if wait_for_disconnect:
            handles.append(asyncio.create_task(watch_client(wait_for_disconnect)))

    timer = asyncio.get_running_loop().call_later(DISCONNECT_WATCH_DELAY_SECONDS, start_watching)
    handles: list[asyncio.TimerHandle | asyncio.Task[None]] = [timer]
    try:
        yield
    finally:
        for handle in handles:
            handle.cancel()


def _build_failure_response(error: Exception) -> Response:
    return Response(503 if is_unavailable(error) else 500, orjson.dumps({"errors": [format_error(error)]}))


class Service:
    def __init__(self, client: Attento, limits: Limits) -> None:
        self.limits, self.resources = limits, SharedResources(client, limits)
        self.scheduler = Scheduler(limits.max_concurrent_requests)
        self.preloader = Preloader(client.indexes)
        max_cache_bytes = limits.response_cache_megabytes * MEGABYTE
        self.cache = ResponseCache(
            client.get_version, self.resources.queries.is_reconnecting, max_cache_bytes
        )
        self._operations: LRUCache[OperationKey, Operation] = LRUCache(limits.operation_cache_size)
        self._parse_tasks: dict[OperationKey, asyncio.Future[Operation]] = {}

    def close(self) -> None:
        """Join the threads: one that read after the client had closed would restart Neo4j."""
        self.scheduler.close()
        self.resources.close()
        self.preloader.close()
        self.cache.close()

    async def watch_database(self) -> None:
        """Keep the response cache valid, and abort the requests in progress when Neo4j is unavailable."""
        await self.cache.poll_version(self.scheduler.abort_jobs)

    async def watch_corrections(self) -> None:
        """After each change to the graph, apply the corrections that curators appended in Neo4j Browser."""
        while await self.cache.version_changed.wait():
            self.cache.version_changed.clear()
            try:
                await self.resources.run_shared(self.resources.queries.apply_pending_corrections)
            except Exception as error:
                logger.warning("Corrections are still pending: %s", error)

    async def handle_request(
        self, body: bytes | bytearray, *, can_write: bool, wait_for_disconnect: DisconnectWaiter | None = None
    ) -> Response:
        cache_key = bytes(body) if len(body) <= MAX_CACHED_REQUEST_BYTES else None
        if cache_key and (entries := self.cache.get_entries_if_valid()) and (entry := entries.get(cache_key)):
            return Response(200, entry[0])
        timeout = asyncio.timeout(self.limits.timeout_seconds)

        def expire_timeout() -> None:
            if not timeout.expired():
                timeout.reschedule(0)

        with self.scheduler.open_job(expire_timeout) as job:
            try:
                async with timeout:
                    context = Context(self.resources, job)
                    return await self._handle_body(context, body, cache_key, can_write, wait_for_disconnect)
            except TimeoutError:
                if job.error and is_unavailable(job.error):
                    return _build_failure_response(job.error)
                seconds = self.limits.timeout_seconds
                message = f"The request took over {seconds:g} seconds; request less data at once."
                return build_error_response(504, message, "TIMEOUT")
            except InvalidRequestError as error:
                return Response(200, orjson.dumps({"errors": list(map(format_error, error.errors))}))
            except Exception as error:
                return _build_failure_response(error)

    async def _handle_body(
        self,
        context: Context,
        body: bytes | bytearray,
        cache_key: bytes | None,
        can_write: bool,
        wait_for_disconnect: DisconnectWaiter | None,
    ) -> Response:
        context.job.add_cost(BYTE_COST * len(body))
        with ExitStack() as disconnect_watch:
            disconnect_watch.enter_context(_abort_on_disconnect(context.job, wait_for_disconnect))
            try:
                key, inputs = (
                    _parse_request(body) if cache_key else await context.run_cpu(_parse_request, body)
                )
            except InvalidRequestError as error:
                return build_error_response(400, error.errors[0].message)
            operation = await self._get_operation(key, context)
            if operation.is_mutation:
                disconnect_watch.close()  # A disconnect must not interrupt a sequence of corrections.
                if not can_write:
                    return _MUTATION_FORBIDDEN_RESPONSE
            return await self._execute_operation(context, operation, inputs, cache_key)

    async def _execute_operation(
        self, context: Context, operation: Operation, inputs: dict[str, Any], cache_key: bytes | None
    ) -> Response:
        if cache_key:
            variables = operation.coerce_variables(inputs, self.limits)
        else:
            variables = await context.run_cpu(operation.coerce_variables, inputs, self.limits)
        entries = await self.cache.get_entries()
        execution = Execution(operation, variables, context)
        try:
            body = orjson.dumps(await execution.execute_operation())
        finally:
            if operation.is_mutation:
                self.cache.invalidate_entries()
        if cache_key and not operation.is_mutation and not execution.errors:
            size = len(cache_key) + len(body) + ENTRY_OVERHEAD_BYTES
            if size <= entries.maxsize * MAX_ENTRY_FRACTION:
                # Copy `body`, since orjson's bytes retain the unused capacity of their buffer.
                entries[cache_key] = (bytes(memoryview(body)), size)
        return Response(503 if any(map(is_unavailable, execution.errors)) else 200, body)

    async def _get_operation(self, key: OperationKey, context: Context) -> Operation:
        if (operation := self._operations.get(key)) is not None:
            return operation
        parse = partial(parse_operation, schema._schema, *key, self.limits)
        if len(key[0]) > MAX_CACHED_REQUEST_BYTES:
            return await context.run_cpu(parse)
        if key not in self._parse_tasks:  # Concurrent requests for one operation await the same task.
            self._parse_tasks[key] = asyncio.ensure_future(asyncio.to_thread(parse))
            self._parse_tasks[key].add_done_callback(lambda _: self._parse_tasks.pop(key))
        operation = await asyncio.shield(self._parse_tasks[key])
        if self._operations.maxsize:
            self._operations[key] = operation
        return operation


def execute_once(client: Attento, query: str, variables: dict[str, Any], name: str | None = None) -> Any:
    """Execute one operation without a server. A caller that can open the workspace may also write to it."""
    # Unlike orjson, json serializes lone surrogates, which are then rejected like any other invalid body.
    body = json.dumps({"query": query, "variables": variables, "operationName": name}).encode()
    with asyncio.Runner() as runner, closing(Service(client, Limits.from_environment())) as service:
        return orjson.loads(runner.run(service.handle_request(body, can_write=True)).body)
