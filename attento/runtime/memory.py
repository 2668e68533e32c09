"""Memory management for long builds."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def reduce_garbage_collection() -> Iterator[None]:
    """A build allocates millions of long-lived objects, which the collector would rescan repeatedly."""
    previous_thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 1_000)
    try:
        yield
    finally:
        gc.set_threshold(*previous_thresholds)


def release_memory() -> None:
    """Return freed heap memory to the OS: glibc retains fragments that the next stage can rarely reuse."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
