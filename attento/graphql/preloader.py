"""Loads the indexes and their models ahead of requests: at startup, and after each build."""

import asyncio
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from attento.api.indexes import IndexCache
from attento.errors import AttentoError
from attento.graphql.errors import logger

POLL_INTERVAL_SECONDS = 0.5
RETRY_INTERVAL_SECONDS = 30
"""A model download may succeed later, though no index has changed."""


class Preloader:
    def __init__(self, indexes: IndexCache) -> None:
        self._indexes = indexes
        self._executor = ThreadPoolExecutor(1, "attento-preload")
        self._is_loaded: dict[str, bool] = {}
        """The outcome of the last attempt, by application name."""
        self.has_tried_all = False

    def get_status(self) -> Literal["ready", "loading", "unavailable"]:
        """The server stays ready while it reloads an index that a build has replaced."""
        outcomes = {self._is_loaded.get(name) for name in self._indexes.get_file_versions()}
        return "unavailable" if False in outcomes else "loading" if None in outcomes else "ready"

    async def watch_indexes(self) -> None:
        loop = asyncio.get_running_loop()
        attempts: dict[str, tuple[Hashable, float]] = {}
        while True:
            for name, version in self._indexes.get_file_versions().items():
                attempted_version, retry_time = attempts.get(name, (None, 0.0))
                must_retry = not self._is_loaded.get(name) and loop.time() >= retry_time
                if version != attempted_version or must_retry:
                    self._is_loaded[name] = await loop.run_in_executor(self._executor, self._load_index, name)
                    attempts[name] = version, loop.time() + RETRY_INTERVAL_SECONDS
            self.has_tried_all = True
            await asyncio.sleep(POLL_INTERVAL_SECONDS)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _load_index(self, name: str) -> bool:
        try:
            self._indexes.preload_service(name)
        except AttentoError as error:
            logger.warning("%s", error)
        except Exception:
            logger.exception("The %s index could not be loaded.", name)
        else:
            return True
        return False
