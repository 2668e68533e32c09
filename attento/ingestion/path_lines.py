"""The notations of a list with one name or path a line: leading ids, comments, bullets and indentation."""

import re
from collections.abc import Iterator

import polars as pl

from attento.ingestion.columns import MAX_TIERS

NON_NAME_PATTERN = r"^#+(?: |$)|^```|^[-=_.]{3,}$|^\.$"
_ID_PREFIX = r"^(\S+?)(?:\s*:|\s+-)\s+"
_CERTAIN_ID_PREFIX = r"^(?:\d+ - |\w+://\S+?\s*:\s+)(\D)"
_MIN_ID_RATIO = 0.9
_BULLET = re.compile(r"^(?:[│├└─ ]*─ ?|[-*+•] )")


def strip_ids(lines: pl.Series) -> pl.Series:
    """Remove the id of "12 - A > B" or "aa-1 : A > B", but not the start of a name such as "Men - Shoes"."""
    ids, paths = lines.str.extract(_ID_PREFIX).drop_nulls(), lines.str.replace(_ID_PREFIX, "")
    if len(ids) >= max(1, _MIN_ID_RATIO * lines.count()):
        is_code = ids.str.contains(r"\d|://")
        has_paths = paths.str.contains(" > ").any() and ids.n_unique() == len(ids)
        if has_paths or (is_code.all() and not paths.str.contains(r"^\d").all()):
            return paths
    return lines.str.replace(_CERTAIN_ID_PREFIX, "${1}")


def parse_outline(names: list[str | None], lines: pl.Series) -> Iterator[list[str]]:
    """Yield the path of each of `names`, by the indentation of its line. The path of None is empty."""
    indents = lines.fill_null("").str.replace_all("\t", "    ").str.extract(r"^([\s│├└─]*)").str.len_chars()
    stack: list[tuple[int, str]] = []
    for indent, name in zip(indents, names, strict=True):
        if name is None:
            yield []
            continue
        # A difference of one space is a typo, not a level.
        stack = [ancestor for ancestor in stack if ancestor[0] < indent - 1][:MAX_TIERS]
        stack.append((indent, _BULLET.sub("", name).removesuffix(":")))
        yield [ancestor for _, ancestor in stack if ancestor]
