"""Thread coordination for model loading and inference."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

MODEL_LOAD_LOCK = RLock()
"""Acquired while a model loads: concurrent imports of torch can see a partially initialized module."""


@contextmanager
def limit_torch_threads() -> Iterator[None]:
    """Use one thread: torch's threads spin-wait on each other, which is slow when a core is busy."""
    import torch

    previous_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(previous_count)
