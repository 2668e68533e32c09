"""Offset pagination."""

from dataclasses import dataclass

from attento.errors import AttentoError

DEFAULT_FIRST = 20
MAX_FIRST = 1000
PAGE_CLAUSE = "SKIP $offset LIMIT $first"


@dataclass(frozen=True, slots=True)
class Page:
    first: int = DEFAULT_FIRST
    offset: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.first <= MAX_FIRST:
            raise AttentoError(f"`first` must be from 0 to {MAX_FIRST:,}; page through more with `offset`.")
        if self.offset < 0:
            raise AttentoError("`offset` must be 0 or more.")

    @property
    def parameters(self) -> dict[str, int]:
        return {"first": self.first, "offset": self.offset}

    @property
    def slice(self) -> slice:
        return slice(self.offset, self.offset + self.first)
