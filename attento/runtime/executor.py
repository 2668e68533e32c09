"""Runs a stage over shards, in this process or on a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol, Self, TypeVar

from attento.runtime.ray_cluster import connect_to_cluster

T = TypeVar("T")
Result = TypeVar("Result")


class Mapper(Protocol):
    def __call__(self, stage: Callable[[T], Result], shards: Iterable[T], /) -> Iterator[Result]: ...


@dataclass(frozen=True)
class Executor:
    map_shards: Mapper = map
    """Like `map`. The stage must be picklable and free of side effects, since a lost shard is retried."""

    def map_items(
        self, stage: Callable[[list[T]], Iterable[Result]], items: Iterable[T], shard_size: int
    ) -> Iterator[Result]:
        """Return the results for all `items`, in order. Shard boundaries do not depend on the executor."""
        return chain.from_iterable(self.map_shards(stage, split_into_shards(items, shard_size)))

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A Ray worker runs nested stages in its own process."""
        return type(self), ()


LOCAL_EXECUTOR = Executor()


@contextmanager
def open_executor(ray_address: str | None) -> Iterator[Executor]:
    with nullcontext(map) if ray_address is None else connect_to_cluster(ray_address) as mapper:
        yield Executor(mapper)


def split_into_shards(items: Iterable[T], shard_size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while shard := list(islice(remaining, shard_size)):
        yield shard
