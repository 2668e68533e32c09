"""Combines the concurrent reads of all requests into one statement per query."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

MAX_KEYS = 250
MAX_ROWS = 5000
MAX_DELAY_SECONDS = 0.01
"""How long a pending batch waits for the running batch of the same query."""

BatchQuery = tuple[Callable[..., list[Any]], tuple[Hashable, ...]]
"""A function and its `arguments`; `function(keys, *arguments)` returns one result per key."""


def compute_batch_size(rows_per_key: int) -> int:
    return max(1, min(MAX_KEYS, MAX_ROWS // max(1, rows_per_key)))


@dataclass(slots=True)
class _Batch:
    timer: asyncio.Handle
    futures_by_key: dict[str, list[asyncio.Future[Any]]] = field(default_factory=dict)


class Batcher:
    """Keys accumulate while a batch of the same query runs, so batches grow with the load.

    A key never joins a batch that is already running, so this is not a cache.
    """

    def __init__(self, submit: Callable[[Callable[[], list[Any]]], asyncio.Future[list[Any]]]) -> None:
        self._submit = submit
        self._pending: dict[BatchQuery, _Batch] = {}
        self._running: dict[BatchQuery, _Batch] = {}

    def load_key(self, query: BatchQuery, key: str, rows_per_key: int) -> asyncio.Future[Any]:
        loop = asyncio.get_running_loop()
        if (batch := self._pending.get(query)) is None:
            send = partial(self._send_batch, query)
            is_running = query in self._running
            timer = loop.call_later(MAX_DELAY_SECONDS, send) if is_running else loop.call_soon(send)
            batch = self._pending[query] = _Batch(timer)
        future = loop.create_future()
        batch.futures_by_key.setdefault(key, []).append(future)
        if len(batch.futures_by_key) >= compute_batch_size(rows_per_key):
            self._send_batch(query)
        return future

    def _send_batch(self, query: BatchQuery) -> None:
        if batch := self._pending.pop(query, None):
            batch.timer.cancel()
            self._running[query] = batch
            function, arguments = query
            results = self._submit(partial(function, list(batch.futures_by_key), *arguments))
            results.add_done_callback(partial(self._resolve_futures, query, batch))

    def _resolve_futures(self, query: BatchQuery, batch: _Batch, results: asyncio.Future[list[Any]]) -> None:
        if self._running.get(query) is batch:
            del self._running[query]
        if results.cancelled():
            return
        error = results.exception()
        for index, futures in enumerate(batch.futures_by_key.values()):
            for future in futures:
                if future.done():
                    continue
                if error:
                    future.set_exception(error)
                else:
                    future.set_result(results.result()[index])
        self._send_batch(query)
