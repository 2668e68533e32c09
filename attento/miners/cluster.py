"""The input record of phrase miners."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, init=False)
class Cluster:
    """Queries with one intent and their clicked titles, in descending order of weight."""

    queries: tuple[str, ...]
    titles: tuple[str, ...]

    def __init__(self, queries: str | Iterable[str] = (), titles: str | Iterable[str] = ()) -> None:
        for name, texts in (("queries", queries), ("titles", titles)):
            object.__setattr__(self, name, (texts,) if isinstance(texts, str) else tuple(texts))
