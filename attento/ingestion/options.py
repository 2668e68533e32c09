"""User options for reading files. The CLI imports this module at startup, so it must stay light."""

from dataclasses import dataclass
from enum import StrEnum


class InputType(StrEnum):
    LOG = "log"
    DOCUMENTS = "documents"
    ENTITIES = "entities"
    CATEGORIES = "categories"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


@dataclass(frozen=True)
class ReadOptions:
    columns: tuple[str, ...] = ()  # each is `ROLE=HEADER` or `ROLE=POSITION`, counted from 1
    encoding: str = "utf-8"
    date_order: DateOrder | None = None
