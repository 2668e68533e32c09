"""The segment of an aggregated row: its values of dimensions that have no role, such as country or device."""

from hashlib import blake2b

import polars as pl

from attento.ingestion.cleaning.text import map_distinct

SEGMENT = "segment"
# Impressions, rates, costs and export times differ between two exports of the same row.
_METRIC = r"^[^\p{L}]*$|^\W*[A-Z]{0,3}\W*\d|^(?i:null|nan|n/a)$"
_HOST = r"(?:sc-domain:|https?://)(?:www\.)?([\w.-]+)"


def join_segment_cells(unmapped_columns: pl.DataFrame) -> pl.Expr:
    """Return each row's text cells, joined in the order of their headers, or null if it has none."""
    cells = [pl.lit(unmapped_columns[name]).cast(pl.String) for name in sorted(unmapped_columns.columns)]
    dimensions = (pl.when(~cell.str.contains(_METRIC)).then(cell) for cell in cells)
    joined = pl.concat_str(pl.lit(None, pl.String), *dimensions, separator="\x1f", ignore_nulls=True)
    return joined.replace("", None).alias(SEGMENT)


def hash_segments(segments: pl.Series, salt: bytes) -> pl.Series:
    """An unmapped column may contain PII, so only a salted hash is stored."""

    def hash_distinct(texts: pl.Series) -> pl.Series:
        digests = (blake2b(text.lower().encode(), digest_size=8, key=salt) for text in texts.to_list())
        return pl.Series([int.from_bytes(digest.digest()) for digest in digests], dtype=pl.UInt64)

    return map_distinct(segments, hash_distinct).alias(SEGMENT)


def find_hosts(rows: pl.DataFrame) -> set[str]:
    """Return the hosts of the URLs, and of the Search Console properties in the unhashed segments."""
    columns = (rows[name].unique() for name in ("url", SEGMENT) if name in rows)
    return {host for column in columns for host in column.str.extract(_HOST).drop_nulls().unique()}
