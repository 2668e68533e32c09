"""Row cleaning for entity lists."""

import re

import polars as pl

from attento.ingestion.cleaning.text import clean_category, clean_text, set_null
from attento.ingestion.formats.table import LINE, LIST_DELIMITER
from attento.ingestion.path_lines import NON_NAME_PATTERN, strip_ids
from attento.ingestion.rejections import select_drop_reason
from attento.ingestion.report import DropReason
from attento.ingestion.schemas import ENTITIES

MAX_NAME_LENGTH = 500
_COMMA = re.compile(r"[，、]|,(?!\d{3}\b| ?(?:Inc|Ltd|LLC|Jr|Sr|Co|[A-Z]\.[A-Z])\b)")


def clean_entity_rows(cells: pl.DataFrame, roles: dict[str, str]) -> pl.DataFrame:
    names, categories = clean_text(cells["name"]), cells["category"]
    if roles.keys() == {"name"}:
        names, categories = _split_taxonomy_lines(names)
    columns = {
        "name": names,
        "aliases": list(map(_split_items, clean_text(cells["aliases"]))),
        "concepts": list(map(_split_items, clean_text(cells["concept"]))),
        "category": clean_category(categories),
    }
    conditions = (
        (DropReason.NO_NAME, pl.col("name").is_null()),
        (DropReason.NOT_DATA, pl.col("name").str.contains(NON_NAME_PATTERN)),
        (DropReason.TOO_LONG, pl.col("name").str.len_chars() > MAX_NAME_LENGTH),
    )
    reason = select_drop_reason(cells, roles, *conditions)
    return pl.DataFrame(columns, ENTITIES).select(cells[LINE], reason, *ENTITIES)


def _split_taxonomy_lines(lines: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the names and the categories. If most lines are paths, a name is the end of its path."""
    data_lines = set_null(lines, lines.str.contains(NON_NAME_PATTERN))
    if data_lines.str.contains(" > ").sum() * 2 < max(data_lines.count(), 1):
        return lines, lines.clear(len(lines))
    paths = strip_ids(data_lines)
    return paths.str.replace("^.* > ", "").fill_null(lines), paths.str.extract("^(.*) > ")


def _split_items(cell: str | None) -> list[str]:
    """Parse a list literal, else split on bars, else on semicolons, else on commas."""
    if not cell:
        return []
    if cell.startswith("[") and cell.endswith("]"):
        parts = list(map("".join, re.findall(r""""([^"]*)"|'([^']*)'""", cell))) or cell[1:-1].split(",")
    elif LIST_DELIMITER in cell:
        parts = cell.split(LIST_DELIMITER)
    else:
        parts = re.split("[;；]", cell) if re.search("[;；]", cell) else _COMMA.split(cell)
    return [part.strip() for part in parts if part.strip()]
