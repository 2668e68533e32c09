"""The progress callback of long-running operations."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the step name, the completed count and the total count, if known."""


def ignore_progress(step: str, completed: int, total: int | None) -> None:
    """A no-op `Progress`."""
