"""Rejection of a column mapping that is incomplete or ambiguous. Each error names the option to pass."""

import shlex
from collections.abc import Iterator

import polars as pl

from attento.ingestion import column_values
from attento.ingestion.cleaning.text import normalize_nulls
from attento.ingestion.column_mapping import ColumnMapping, is_row_number
from attento.ingestion.column_values import NUMBER_PATTERN, URL_PATTERN, mostly_matches, sample_values
from attento.ingestion.columns import DOCUMENT_ROLES, KEYWORD_HEADERS, index_headers, match_headers
from attento.ingestion.formats.table import LIST_DELIMITER, UnreadableFileError
from attento.ingestion.options import InputType

_MAX_LISTED_COLUMNS = 12
_CLICK_COUNT_HEADERS = "*click* *klick* *clic* *点击*"
_NOT_COUNT_HEADERS = (
    "*id *ids *position* *pos *rank* *ordinal *order *index idx *offset *slot *depth row line no page "
    "*resultpage *pagenumber *results *resultcount *resultscount *found *price* *cost* year month week hour "
    "day *date *time *timestamp *timems *duration* *dwell* *latency* took* *seconds *status *code *version "
    "*length *size *score *rating *relevance *grade *label age *zip *sku *type *rate *category 排名 位置"
)
_NOT_RESULT_URL_HEADERS = "*refer* *source* *origin* *image* *img* *thumb* *site* *search* *request* *host*"
_TITLE_HEADERS = "*title* *titel* *titre* *titulo* *título* *titolo* *headline* *heading* *subject *标题*"
_TEXT_HEADERS = "*content* *body* *description* *text *texte *texto *beschreibung* *inhalt* *正文*"


def check_mapping(mapping: ColumnMapping, sample: pl.DataFrame, has_header: bool) -> None:
    _check_required_role(mapping, sample, has_header)
    for role, name in mapping.roles.items():
        is_duplicated = any(other.startswith(f"{name} (column ") for other in sample.columns)
        if is_duplicated and role not in mapping.overridden_roles:
            raise UnreadableFileError(f"has two columns named {name}: pass --column {role}=POSITION")
    if not has_header or mapping.known_format:
        return
    unused = sample.drop(set(mapping.roles.values()))
    if mapping.input_type is InputType.LOG:
        _check_query_column(mapping, sample, unused)
        _check_count_columns(mapping, sample, unused)
        _check_url_columns(mapping, unused)
    elif mapping.input_type is InputType.DOCUMENTS:
        _check_text_columns(mapping, sample, unused)


def _format_option(role: str, column: str) -> str:
    return f"--column {role}={shlex.quote(column)}"


def _build_unused_column_error(role: str, column: str, content: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"has no {role} column, but its column {column} may hold {content}: "
        f"pass {_format_option(role, column)} to read it, or --column {role}=none to ignore it"
    )


def _iterate_samples(frame: pl.DataFrame, excluded_headers: str = "") -> Iterator[tuple[str, pl.Series]]:
    """Yield the name and the sampled values of each non-empty column that has a header."""
    excluded = match_headers(excluded_headers, index_headers(frame.columns))
    for name in frame.columns:
        is_named = not name.startswith(("column ", "Unnamed: "))
        if is_named and name not in excluded and len(values := sample_values(frame[name])):
            yield name, values


def _check_required_role(mapping: ColumnMapping, sample: pl.DataFrame, has_header: bool) -> None:
    roles, known, is_log = mapping.roles, mapping.known_format, mapping.input_type is InputType.LOG
    if is_log:
        is_deferred = {"query_id", "action"} <= roles.keys() or bool(known and known.has_sparse_queries)
        required, is_present = "query", "query" in roles or is_deferred
    elif mapping.input_type is InputType.DOCUMENTS:
        required, is_present = "title", bool(roles.keys() & {*DOCUMENT_ROLES, "text"})
    else:
        required, is_present = "name", any(role.startswith(("name", "path", "tier")) for role in roles)
    if is_present:
        return
    candidates = mapping.list_candidates(required, index_headers(sample.columns))
    if is_log and candidates and required not in mapping.overridden_roles:
        raise UnreadableFileError(
            f"has requests or flags, not search text, in its column {candidates[0]}: "
            "name the column of the users' text with --column query=HEADER"
        )
    # A first row that is not a header may be a user's query, which must not appear in an error log.
    names = ", ".join(sample.columns[:_MAX_LISTED_COLUMNS])
    hint = f" among {names}" if has_header and (len(roles) > 1 or known) else ""
    if known and known.roles.get("query") == "":
        hint += " (a bid keyword is not a query)"
    alternative = ", or pass a documents table with --documents" if is_log and roles and not known else ""
    raise UnreadableFileError(
        f"has no {required} column{hint}: name it with --column {required}=HEADER, "
        f"or --column {required}=POSITION if there is no header{alternative}"
    )


def _check_query_column(mapping: ColumnMapping, sample: pl.DataFrame, unused: pl.DataFrame) -> None:
    if "query" in mapping.overridden_roles or not (selected := mapping.roles.get("query")):
        return
    keywords = match_headers(KEYWORD_HEADERS, index_headers(sample.columns))
    candidates = mapping.list_candidates("query", index_headers(unused.columns))
    selected_count = sample_values(sample[selected]).n_unique()
    has_query = normalize_nulls(sample[selected]).is_not_null()  # unlike a total row
    rows = sample.filter(has_query) if has_query.any() else sample
    for name, values in _iterate_samples(rows[unused.columns]):
        if name in candidates:
            is_text = column_values.fits_role(values, "query") and not mostly_matches(values, NUMBER_PATTERN)
            is_rival = is_text and (selected in keywords or name not in keywords)
        else:
            # Several search terms match one bid keyword. Unlike campaign names, they are in lower case.
            is_rival = (
                selected in keywords
                and values.n_unique() >= selected_count
                and mostly_matches(values, r"^\P{Lu}*$")
                and column_values.has_words(values)
            )
        if is_rival and not _fold_text(sample[name]).equals(_fold_text(sample[selected])):
            raise UnreadableFileError(
                f"has two candidates for the query, {selected} and {name}: "
                f"pass {_format_option('query', selected)} or {_format_option('query', name)}"
            )


def _fold_text(values: pl.Series) -> pl.Series:
    return values.str.strip_chars().str.to_lowercase()


def _check_count_columns(mapping: ColumnMapping, sample: pl.DataFrame, unused: pl.DataFrame) -> None:
    """Without a `clicks` column each row counts once, which is wrong for a table of counts."""
    roles = mapping.roles
    if "clicks" in {*roles, *mapping.overridden_roles}:
        return
    has_clock_times = "time" in roles and mostly_matches(sample_values(sample[roles["time"]]), r":|^\d{10}")
    is_event_log = has_clock_times or bool(roles.keys() & {"user", "session", "action"})
    click_columns = match_headers(_CLICK_COUNT_HEADERS, index_headers(unused.columns))
    samples = sorted(_iterate_samples(unused, _NOT_COUNT_HEADERS), key=lambda s: s[0] not in click_columns)
    for name, values in samples:
        if not column_values.has_counts(values):
            continue
        is_count = name in click_columns or not (
            is_event_log
            or mostly_matches(values, r"^\d{7,}$|^0\d|^\p{L}")  # ids and flags
            or values.is_in(["0", "1"]).all()
            or (values[0] in ("0", "1") and is_row_number(sample[name]))
        )
        if is_count:
            raise _build_unused_column_error("clicks", name, "counts")


def _check_url_columns(mapping: ColumnMapping, unused: pl.DataFrame) -> None:
    if not DOCUMENT_ROLES.isdisjoint({*mapping.roles, *mapping.overridden_roles}):
        return
    for name, values in _iterate_samples(unused, _NOT_RESULT_URL_HEADERS):
        if mostly_matches(values, URL_PATTERN) and not values.str.ends_with(LIST_DELIMITER).any():
            raise _build_unused_column_error("url", name, "the clicked pages")


def _check_text_columns(mapping: ColumnMapping, sample: pl.DataFrame, unused: pl.DataFrame) -> None:
    present_roles = {role for role, name in mapping.roles.items() if len(sample_values(sample[name]))}
    settled_roles = present_roles | mapping.overridden_roles
    name_by_key = index_headers(unused.columns)
    samples = {name: values for name, values in _iterate_samples(unused) if column_values.has_words(values)}
    titles = [name for name in match_headers(_TITLE_HEADERS, name_by_key) if name in samples]
    texts = [name for name in match_headers(_TEXT_HEADERS, name_by_key) if name in samples]
    texts += [name for name, values in samples.items() if column_values.has_prose(values)]
    if not settled_roles & {"title", "text"}:
        titles += [name for name in samples if name not in texts]
    if titles and "title" not in settled_roles:
        raise _build_unused_column_error("title", titles[0], "the documents' titles")
    if texts and "text" not in settled_roles:
        raise _build_unused_column_error("text", texts[0], "the documents' text")
