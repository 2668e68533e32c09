"""Date and time parsing. The order of day and month is never guessed."""

import calendar
import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

import polars as pl

from attento.ingestion.cleaning.text import map_distinct, normalize_nulls, set_null
from attento.ingestion.formats.table import UnreadableFileError
from attento.ingestion.options import DateOrder

DAY_MS = 86_400_000
_TIME = (
    r"(?i)(?:^|[T\s,:_])(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?\s*(?<meridiem>[ap]m)?"
    r"\s*(?:Z|UTC|GMT)?\s*(?:(?<sign>[+-])(?<tz_hour>\d\d?):?(?<tz_minute>\d\d)?)?(?:\s|$)"
)
_YEAR_FIRST = r"(\d{4})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)日?|月)?|年)?"
_YEAR_LAST = r"^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)(?:\D|$)"
_COMPACT = r"^20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:[01]\d|2[0-3])(?:[0-5]\d){0,2}$"
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def infer_date_order(batches: Iterable[tuple[pl.Series, pl.Series]]) -> DateOrder:
    """Infer the order from a day above 12. Each batch is a column of dates and their line numbers."""
    example = None
    for values, lines in batches:
        parts = values.str.strip_chars().str.extract_groups(_YEAR_LAST).struct.unnest()
        parts = parts.with_columns(line=lines).drop_nulls()
        first, second = pl.col("1").cast(pl.Int32), pl.col("2").cast(pl.Int32)
        dates = parts.filter(pl.col("3").str.len_chars() == 4)
        day_first, month_first = (not dates.filter(n.is_between(13, 31)).is_empty() for n in (first, second))
        if day_first != month_first:
            return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST
        example = example or next(parts.iter_rows(), None)
        if day_first:
            raise UnreadableFileError("mixes day-first and month-first dates: write them in one order")
    hint = f", such as {'/'.join(example[:3])} on line {example[3]}" if example else ""
    raise UnreadableFileError(
        f"has ambiguous dates{hint}: pass --date-order day-first, month-first or year-first"
    )


def has_year_last_dates(values: pl.Series) -> bool:
    non_iso = values.filter(~values.str.contains(r"^\d{4}-"))
    return non_iso.str.normalize("NFKC").str.contains(_YEAR_LAST.replace("^", r"(?:^|\D)")).any()


def parse_times(values: pl.Series, get_order: Callable[[], DateOrder]) -> pl.DataFrame:
    """Return `day`, `time_ms` (in UTC if an offset is given) and `is_invalid` (neither can be parsed).

    A date alone has no `time_ms`, and a time alone has no `day`. `get_order` is called only if needed.
    """
    text = _expand_compact_times(normalize_nulls(values))
    iso_text = text.str.strip_suffix("Z").str.replace("T", " ", literal=True)
    epochs = iso_text.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="ms", strict=False).dt.epoch("ms")
    epochs = set_null(epochs, (iso_text.str.slice(4, 1) != "-") | (iso_text < "1000"))
    null = pl.lit(None, pl.Int64)
    times = pl.DataFrame({"epoch_ms": epochs, "text": text}).with_columns(date=null, time_ms=null)
    if epochs.null_count() > text.null_count():
        times = _parse_any_format(text, get_order)
    epoch_ms = pl.coalesce("epoch_ms", pl.col("date") * DAY_MS + pl.col("time_ms"))
    return times.select(
        day=pl.coalesce(epoch_ms // DAY_MS, "date").cast(pl.Int32).cast(pl.Date),
        time_ms=pl.coalesce(epoch_ms, "time_ms").mod(DAY_MS).cast(pl.Int32),
        is_invalid=pl.col("text").is_not_null() & pl.coalesce("epoch_ms", "date", "time_ms").is_null(),
    )


def _expand_compact_times(text: pl.Series) -> pl.Series:
    """Read 2026031413 as a date and an hour, not a Unix time, if the whole column has that form."""
    first = text.drop_nulls().head(1)
    if not (first.str.contains(_COMPACT).any() and text.str.contains(_COMPACT).all()):
        return text
    return text.str.pad_end(14, "0").str.replace(r"^(.{4})(..)(..)(..)(..)(..)$", "$1-$2-$3 $4:$5:$6")


def _parse_any_format(text: pl.Series, get_order: Callable[[], DateOrder]) -> pl.DataFrame:
    text = text.str.normalize("NFKC").str.replace(r"^(\d{5}),(\d+)$", "$1.$2")
    is_number = text.str.contains(r"^(?:\d{5}|\d{9,19})(?:\.\d+)?$")
    date_text = set_null(text.str.replace(_TIME, " ").str.strip_chars(" ,"), is_number)
    parse_date = partial(_parse_date, get_order=get_order)
    days = map_distinct(date_text, lambda texts: pl.Series(list(map(parse_date, texts)), dtype=pl.Date))
    parts = text.str.extract_groups(_TIME).struct.unnest()
    parts = parts.with_columns(pl.col("hour", "minute", "tz_hour", "tz_minute").cast(pl.Int64, strict=False))
    hour, minute = pl.col("hour"), pl.col("minute")
    second = pl.col("second").str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
    is_pm = (pl.col("meridiem").str.to_lowercase() == "pm").cast(pl.Int64)
    sign = pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    offset = ((pl.col("tz_hour") * 60 + pl.col("tz_minute").fill_null(0)) * sign).fill_null(0)
    time_ms = (pl.coalesce(hour % 12 + 12 * is_pm, hour) * 60 + minute - offset) * 60_000
    time_ms += (second * 1000 + 1e-6).floor().cast(pl.Int64)
    is_valid = hour.is_null() | ((hour <= 24) & (minute < 60))
    number = pl.when(is_number).then(text.cast(pl.Float64, strict=False))
    serial = (number + (_EXCEL_DAY_ZERO - date(1970, 1, 1)).days) * DAY_MS
    epoch_ms = pl.when(number.is_between(20_000, 80_000) & (number != number.floor())).then(serial)
    for per_second in (1, 10**3, 10**6, 10**9):
        in_range = number.is_between(1e8 * per_second, 5e9 * per_second)
        epoch_ms = epoch_ms.when(in_range).then(number / per_second * 1000)  # type: ignore[assignment]
    whole_day = pl.when(number.is_between(20_000, 80_000)).then(serial // DAY_MS).cast(pl.Int64)
    return parts.select(
        text=text,
        epoch_ms=epoch_ms.round().cast(pl.Int64),
        date=pl.when(is_valid).then(pl.coalesce(days.cast(pl.Int64), whole_day)),
        time_ms=pl.when(is_valid & (days.is_not_null() | (date_text == ""))).then(time_ms),
    )


def _parse_date(text: str, get_order: Callable[[], DateOrder]) -> date | None:
    if match := re.fullmatch(_YEAR_FIRST, text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return _build_date(*(int(part or 1) for part in match.groups()))
    if match := re.fullmatch(_YEAR_LAST, text):
        first, second, last = map(int, match.groups())
        by_order = {
            DateOrder.DAY_FIRST: (last, second, first),
            DateOrder.MONTH_FIRST: (last, first, second),
            DateOrder.YEAR_FIRST: (first, second, last),
        }
        return _build_date(*by_order[DateOrder.DAY_FIRST if first == second and last > 99 else get_order()])
    names = re.findall(r"[a-z]{3,}", text.lower())
    months = [n for n, month in enumerate(_MONTHS, 1) for name in names if month.startswith(name)]
    numbers = re.findall(r"\d+", text[:40])
    if len(months) != 1 or len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _build_date(int(year), months[0], int(day))


def _build_date(year: int, month: int, day: int) -> date | None:
    if year < 100:
        year += 2000 if year < 69 else 1900
    is_valid = 1000 <= year < 2200 and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    return date(year, month, day) if is_valid else None
