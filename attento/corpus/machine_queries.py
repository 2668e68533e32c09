"""Detection of machine-generated queries: campaign codes and lists of ids sent by links."""

import polars as pl

_DATE = r"20[0-3]\d[01]\d[0-3]\d"
_ID = r"(?:\d{5,}|[a-z]{0,4}-?\d[a-z\d-]*\d[a-z\d-]*\d[a-z\d]*)"
_CODES = (
    r"\butm_|\b[a-z_]{2,}=\w+[&;]\w+=|^[a-z_]{3,}=\w+$",
    rf"[a-z][_-]{_DATE}\b|\b{_DATE}[_-][a-z]|_{_DATE}|{_DATE}_",
    r"^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$|^[\da-f]{24,}$",
    r"^\d{5,}(?:(?:[\s,;|+]+| or )\d{5,})+[\s,;]*$|\d{6,}(?:[\s,;|+]+\d{6,}){2}",
    r"^(?:[a-z\d]+-)*(?:promo|campaign|newsletter|email|sale)(?:-[a-z]+)*-(?:20)?\d\d(?:-[a-z\d]+)*$",
)
_SNAKE_CASE = r"^[a-z\d.&-]*(?:_[a-z\d.&-]*)+$|[a-z\d]+(?:_[a-z\d]+){2,}"
_MIN_ID_LENGTH = 7


def detect_machine_queries(queries: pl.Series, documents: pl.DataFrame) -> pl.Series:
    """Return a mask over the normalized `queries`. A single product number is not machine-generated."""
    part, parts = pl.element(), queries.str.extract_all(r"[^\s,;|]+")
    is_id = part.str.contains(f"^{_ID}$") & ~part.str.contains(r"\dx\d")
    is_id &= part.str.len_chars() >= _MIN_ID_LENGTH
    is_list = (parts.list.len() > 1) & parts.list.eval(is_id).list.all()
    return queries.str.contains("|".join(_CODES)) | is_list | _is_unknown_identifier(queries, documents)


def _is_unknown_identifier(queries: pl.Series, documents: pl.DataFrame) -> pl.Series:
    """Words joined by underscores are a code, unless a document contains them, as with "read_csv"."""
    identifiers = queries.str.extract(_SNAKE_CASE, 0)
    if identifiers.null_count() == len(identifiers):
        return identifiers.is_not_null()
    texts = pl.concat([documents["title"], documents["text"]]).drop_nulls()
    texts = texts.filter(texts.str.contains("_", literal=True)).str.to_lowercase()
    vocabulary = texts.str.extract_all(r"(?-u)\w+_\w+").explode().unique()
    return (~identifiers.str.extract(r"(?-u)\w*_\w*", 0).is_in(vocabulary.implode())).fill_null(False)
