"""Cached responses, which are valid only while polling confirms that the graph version is unchanged."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from cachetools import LRUCache

from attento.api.queries import UnavailableError
from attento.graphql.errors import logger

POLL_INTERVAL_SECONDS = 0.2
VALIDITY_SECONDS = 0.8
"""Measured from the start of a version check, so a cached response outlives a change by under a second."""
CHECK_TIMEOUT_SECONDS = 5.0
ENTRY_OVERHEAD_BYTES = 300

Entries = LRUCache[bytes, tuple[bytes, int]]
"""Maps a request body to its response body and the size of the entry in bytes."""


class ResponseCache:
    """Invalidation replaces the entries instead of clearing them, as slow requests may still add to them."""

    def __init__(
        self, get_version: Callable[[], Hashable], is_reconnecting: Callable[[], bool], max_bytes: int
    ) -> None:
        self._get_version, self._is_reconnecting, self._max_bytes = get_version, is_reconnecting, max_bytes
        self._executor = ThreadPoolExecutor(1, "attento-version")
        self._version: Hashable = None
        self._valid_until = self._check_deadline = 0.0
        self._check: asyncio.Task[Exception | None] | None = None
        self._entries = self._create_entries()
        self.version_changed = asyncio.Event()

    def get_entries_if_valid(self) -> Entries | None:
        return self._entries if monotonic() < self._valid_until else None

    async def get_entries(self) -> Entries:
        """Check the version if the last check has expired, and raise if Neo4j cannot report it."""
        if (entries := self.get_entries_if_valid()) is not None:
            return entries
        if error := await self._wait_for_check():
            raise error.with_traceback(None)
        # A slow check has already expired when it ends, so the stored entries are not used.
        return self._create_entries() if (entries := self.get_entries_if_valid()) is None else entries

    async def poll_version(self, on_error: Callable[[Exception], None]) -> None:
        last_message = None
        while True:
            if error := await self._wait_for_check():
                self._valid_until = 0.0
                on_error(error)
                if str(error) != last_message:
                    logger.warning("%s", error)
            last_message = str(error) if error else None
            await asyncio.sleep(POLL_INTERVAL_SECONDS)

    def invalidate_entries(self) -> None:
        self._entries = self._create_entries()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    async def _wait_for_check(self) -> Exception | None:
        """Join or start a version check. Return an error without waiting for Neo4j to restart."""
        if (check := self._check) is None or check.done():
            check = self._check = asyncio.create_task(self._check_version())
            self._check_deadline = monotonic() + CHECK_TIMEOUT_SECONDS
        while not check.done():
            if self._is_reconnecting() or monotonic() > self._check_deadline:
                return UnavailableError("Neo4j is not responding; try again shortly.")
            await asyncio.wait([check], timeout=POLL_INTERVAL_SECONDS)
        return check.result()

    async def _check_version(self) -> Exception | None:
        start_time = monotonic()
        try:
            version = await asyncio.get_running_loop().run_in_executor(self._executor, self._get_version)
        except Exception as error:
            self._version, self._valid_until = None, 0.0
            return error
        if version != self._version:
            self._version = version
            self.invalidate_entries()
            self.version_changed.set()
        self._valid_until = start_time + VALIDITY_SECONDS
        return None

    def _create_entries(self) -> Entries:
        return LRUCache(self._max_bytes, getsizeof=lambda entry: entry[1])
