"""Cooperative preemption: the points at which a server may pause or cancel long-running work.

Without a handler, as in a build or the CLI, a point does nothing. It never changes a result.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_HANDLER: ContextVar[Callable[[], None] | None] = ContextVar("preemption_handler", default=None)


@contextmanager
def use_preemption_handler(handler: Callable[[], None]) -> Iterator[None]:
    """Call `handler` at each preemption point of this thread. It blocks to pause, and raises to cancel."""
    token = _HANDLER.set(handler)
    try:
        yield
    finally:
        _HANDLER.reset(token)


def is_preemptible() -> bool:
    return _HANDLER.get() is not None


def check_preemption() -> None:
    """A preemption point. The caller must not hold a lock that another request needs."""
    if handler := _HANDLER.get():
        handler()


def iterate_preemptibly(items: Iterable[T]) -> Iterator[T]:
    """Yield `items`, with a preemption point before each."""
    for item in items:
        check_preemption()
        yield item
