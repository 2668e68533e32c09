"""Conversion of a category tree to paths, from tier columns, path strings, or ids and parents."""

import polars as pl

from attento.ingestion.cleaning.text import clean_text, map_matches, set_null, split_path
from attento.ingestion.columns import MAX_TIERS
from attento.ingestion.formats.table import LINE, LIST_DELIMITER, PATH_DELIMITER, check_tree_size
from attento.ingestion.path_lines import NON_NAME_PATTERN, parse_outline, strip_ids
from attento.ingestion.rejections import select_drop_reason
from attento.ingestion.report import DropReason
from attento.ingestion.schemas import CATEGORIES

_NO_PARENT = ("0", "-1", "null", "none", "root")
_NUMERIC_ID = r"^\d{1,15}(?:\.0+|(?:\.\d+)?[Ee]\+?\d\d?)?$"

Paths = list[list[str] | None]


def clean_category_rows(cells: pl.DataFrame, roles: dict[str, str]) -> pl.DataFrame:
    """`cells` must be the whole table, since a parent may follow its child."""
    check_tree_size(cells.height)
    tiers = [role for role in roles if role.startswith("tier")]
    if "subcategory" in roles and "name" in roles:
        tiers = ["name", "subcategory"]
    raw_names = cells["path" if "path" in roles else "name"]
    names = clean_text(raw_names)
    is_parsed = raw_names.str.ends_with(PATH_DELIMITER).any()
    is_not_data = names.str.contains(NON_NAME_PATTERN) & (not is_parsed)
    if is_parsed:
        paths = _split_parsed_paths(raw_names)
    elif tiers:
        paths = _parse_tiers(pl.DataFrame([clean_text(cells[tier]) for tier in tiers]))
    elif "parent" in roles and "path" not in roles:
        paths = _resolve_parents(names, _normalize_ids(cells["id"]), _normalize_ids(cells["parent"]))
    else:
        paths = _parse_paths(set_null(names, is_not_data), raw_names)
    conditions = (
        (DropReason.NOT_DATA, is_not_data),
        (DropReason.NO_PARENT, pl.col("path").is_null()),
        (DropReason.NO_NAME, pl.col("path").list.len() == 0),
        (DropReason.TOO_LONG, pl.col("path").list.len() > MAX_TIERS),
    )
    rows = pl.DataFrame({"path": paths}, CATEGORIES)
    return rows.select(cells[LINE], select_drop_reason(cells, roles, *conditions), "path")


def _normalize_ids(ids: pl.Series) -> pl.Series:
    """Convert a spreadsheet's notations of one number to the same string."""
    return map_matches(clean_text(ids), _NUMERIC_ID, lambda n: f"{float(n):.0f}" if n[0] != "0" else n)


def _split_parsed_paths(cells: pl.Series) -> Paths:
    parts = [cell.split(PATH_DELIMITER) for cell in cells.fill_null("")]
    names = pl.Series([name for path in parts for name in path], dtype=pl.String).unique()
    cleaned = dict(zip(names, clean_text(names), strict=True))
    # Categories are compared as "A > B", so a name that contains a path must be split here.
    return [[part for name in path for part in split_path(f">{cleaned[name] or ''}")] for path in parts]


def _parse_paths(names: pl.Series, lines: pl.Series) -> Paths:
    """If no name contains a path, take the levels from slashes or indentation."""
    names = strip_ids(names)
    paths = list(map(_parse_path, names))
    if any(len(path) > 1 for path in paths):
        return list(paths)
    if names.str.contains(r"\S/\S").sum() * 2 >= max(names.count(), 1):
        return [split_path(f"/{name or ''}") for name in names]
    return list(parse_outline([path[0] if path else None for path in paths], lines))


def _parse_path(cell: str | None) -> list[str]:
    if cell and cell.endswith(LIST_DELIMITER):
        return [name for name in cell.split(LIST_DELIMITER) if name]
    return split_path(cell or "")


def _parse_tiers(tiers: pl.DataFrame) -> Paths:
    """Leading blank cells repeat the previous row, as in an outline."""
    paths: Paths = []
    previous: list[str] = []
    for row in tiers.iter_rows():
        start = next((index for index, name in enumerate(row) if name), 0)
        paths.append(previous[:start] + [name for name in row if name] if start <= len(previous) else None)
        previous = paths[-1] or previous
    return paths


def _resolve_parents(names: pl.Series, ids: pl.Series, parents: pl.Series) -> Paths:
    """A parent is an id or a name. In a table without ids, a parent that has no row is a root."""
    rows = list(zip(names, ids, parents, strict=True))
    row_by_key = {row[0]: row for row in reversed(rows)} | {row[1]: row for row in rows if row[1]}
    has_ids = ids.null_count() < len(ids)

    def resolve_path(name: str | None, key: str | None, parent: str | None) -> list[str] | None:
        path: list[str] = []
        while len(path) <= MAX_TIERS:
            if name is None:
                return None if path else []
            path.insert(0, name)
            if parent is None or parent == key or (parent not in row_by_key and parent.lower() in _NO_PARENT):
                return path
            if parent not in row_by_key:
                return None if has_ids else [*split_path(parent), *path]
            name, key, parent = row_by_key[parent]
        return None

    return [resolve_path(*row) for row in rows]
