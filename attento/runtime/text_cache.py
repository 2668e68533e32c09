"""Caches a model's output for each text, so that only new texts are processed."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from threading import Lock
from typing import Self

from cachetools import LRUCache

from attento.errors import AttentoError
from attento.runtime.executor import Executor, split_into_shards

_MAX_MEMORY_BYTES = 128 * 2**20
_SHARD_SIZE = 2_560
_WRITE_BATCH_SIZE = 20_000

_memory_store: LRUCache[bytes, bytes] = LRUCache(_MAX_MEMORY_BYTES, getsizeof=len)
_lock = Lock()


class _SqliteStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._used_keys: set[bytes] = set()
        database.execute("PRAGMA auto_vacuum = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result BLOB)")

    def get(self, key: bytes) -> bytes | None:
        self._used_keys.add(key)
        row = self._database.execute("SELECT result FROM results WHERE key = ?", [key]).fetchone()
        return bytes(row[0]) if row else None

    def update(self, results: dict[bytes, bytes]) -> None:
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", results.items())

    def delete_unused(self) -> None:
        keys = self._database.execute("SELECT key FROM results").fetchall()
        with self._database:
            unused = (row for row in keys if row[0] not in self._used_keys)
            self._database.executemany("DELETE FROM results WHERE key = ?", unused)


class TextCache:
    """Without `store`, results go to a bounded cache that the whole process shares."""

    def __init__(self, store: _SqliteStore | None = None) -> None:
        self._store = store or _memory_store

    def map_with_cache(
        self,
        model_name: str,
        texts: Sequence[str],
        compute: Callable[[list[str]], Iterable[bytes]],
        executor: Executor,
    ) -> list[bytes]:
        """Return the result for each of `texts`. `compute` receives the distinct uncached ones."""
        keys = {
            text: blake2b(f"{model_name} {text}".encode(errors="surrogatepass"), digest_size=16).digest()
            for text in texts
        }
        with _lock:
            results = {key: result for key in keys.values() if (result := self._store.get(key)) is not None}
        uncached = [text for text, key in keys.items() if key not in results]
        computed = zip(uncached, executor.map_items(compute, uncached, _SHARD_SIZE), strict=True)
        for batch in split_into_shards(computed, _WRITE_BATCH_SIZE):
            new_results = {keys[text]: result for text, result in batch}
            with _lock:
                self._store.update(new_results)
            results |= new_results
        return [results[keys[text]] for text in texts]

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A Ray worker caches in its own memory."""
        return type(self), ()


@contextmanager
def open_text_cache(path: Path) -> Iterator[TextCache]:
    """Cache results in `path`. If the block succeeds, those that it did not request are deleted."""
    with _connect(path) as database:
        store = _SqliteStore(database)
        yield TextCache(store)
        store.delete_unused()


def compact_text_cache(path: Path) -> None:
    """Rewrite the file, whose free space may contain results that were deleted without `secure_delete`."""
    with _connect(path) as database:
        database.execute("VACUUM")


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, check_same_thread=False)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        raise AttentoError(f"The cache {path} failed ({error}): free some space, or delete it.") from error


def clear_memory_cache() -> None:
    with _lock:
        _memory_store.clear()
