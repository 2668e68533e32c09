"""Detection of a table's input type, its known format and the role of each column."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from attento.ingestion import column_values
from attento.ingestion.column_values import NUMBER_PATTERN, URL_PATTERN, mostly_matches, sample_values
from attento.ingestion.columns import (
    DOCUMENT_ROLES,
    PAGE_HEADERS,
    SYNONYMS,
    ColumnOverrides,
    index_headers,
    match_headers,
    normalize_header,
)
from attento.ingestion.known_formats import KNOWN_FORMATS, KnownFormat
from attento.ingestion.options import InputType

_MIN_SAMPLE_ROWS = 20
_LOG_ONLY_ROLES = {"user", "session", "action"}
# If no candidate fits one of these roles, the first is used, so that its rows are reported as invalid.
_PARSED_ROLES = {"clicks", "time", "day"}
_AMBIGUOUS_HEADERS = {"tag", "data"}  # "day" and "date" in other languages
_TEXT_ROLES = {"query", "title", "text"}
_MAX_LAYOUT_COLUMNS = 9


@dataclass(frozen=True)
class ColumnMapping:
    input_type: InputType
    known_format: KnownFormat | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    overridden_roles: frozenset[str] = frozenset()  # by `--column`, including those declared absent

    @property
    def role_names(self) -> list[str]:
        """The standard roles, followed by those that only the expressions of `known_format` use."""
        return list(dict.fromkeys([*SYNONYMS[self.input_type], *self.format_roles]))

    @property
    def format_roles(self) -> Mapping[str, str]:
        return self.known_format.roles if self.known_format else {}

    @property
    def reported_roles(self) -> dict[str, str]:
        """`roles`, with a fallback under the standard role if that has no column of its own."""
        fallbacks = self.known_format.fallbacks if self.known_format else {}
        renamed = {fallback: role for role, fallback in fallbacks.items() if role not in self.roles}
        return {renamed.get(role, role): name for role, name in self.roles.items()}

    def list_candidates(self, role: str, name_by_key: Mapping[str, str]) -> list[str]:
        """Return the columns whose header suggests `role`, in order of priority."""
        ignored = match_headers(self.known_format.ignored, name_by_key) if self.known_format else []
        names = match_headers(self.format_roles.get(role, ""), name_by_key)
        if not names and self.format_roles.get(role) != "":
            names = match_headers(SYNONYMS[self.input_type].get(role, ""), name_by_key)
        return [name for name in names if name not in ignored]


def map_header(
    header: Sequence[str], input_types: Sequence[InputType], overrides: ColumnOverrides
) -> ColumnMapping:
    """Return the mapping with the most roles that `header` alone suggests. It serves header detection."""
    name_by_key = index_headers(header)
    formats = [known for known in KNOWN_FORMATS if not known.layout and _has_signature(known, name_by_key)]
    mappings = (
        ColumnMapping(input_type, next((known for known in formats if known.input_type is input_type), None))
        for input_type in input_types
    )
    assigned = (_assign_roles(m, header, overrides, lambda role, names: names[0]) for m in mappings)
    return max(assigned, key=lambda mapping: len(mapping.roles))


def is_sparse_key(name: str) -> bool:
    """Return whether `name` is a nested key that a known format reads, although few records have it."""
    patterns = (p for known in KNOWN_FORMATS if known.has_sparse_queries for p in known.roles.values())
    return "." in name and any(match_headers(pattern, index_headers([name])) for pattern in patterns)


def map_columns(
    sample: pl.DataFrame, input_type: InputType | None, overrides: ColumnOverrides, has_header: bool
) -> ColumnMapping:
    """Map the columns of `sample`. If `input_type` is None, it is a log or a documents table."""
    rows = sample if has_header else sample.slice(1)  # the first row may be a header in an unknown language

    def map_as(candidate_type: InputType) -> ColumnMapping:
        mapping = ColumnMapping(candidate_type, _find_known_format(rows, candidate_type))
        return extend_mapping(mapping, sample, overrides)

    if input_type:
        mapping = map_as(input_type)
    else:
        mapping = _select_input_type(map_as(InputType.LOG), map_as(InputType.DOCUMENTS), sample)
    return _drop_misassigned_roles(mapping, sample) if mapping.input_type is InputType.LOG else mapping


def extend_mapping(mapping: ColumnMapping, sample: pl.DataFrame, overrides: ColumnOverrides) -> ColumnMapping:
    """Return `mapping` with the columns of `sample` assigned to the roles that have no column yet."""
    has_query_id = bool(match_headers("queryid", index_headers(sample.columns)))

    def select_column(role: str, names: list[str]) -> str | None:
        is_required = role in _PARSED_ROLES and normalize_header(names[0]) not in _AMBIGUOUS_HEADERS
        if len(names) == 1 and is_required:
            return names[0]
        values = {name: sample_values(sample[name]) for name in names}
        plausible = [name for name in names if column_values.fits_role(values[name], role)]
        if role == "user" and len(plausible) > 1 and not has_query_id:
            # An account id is blank for visitors who have not signed in.
            counts = {name: int((sample[name] != "").sum()) for name in plausible}
            plausible = [name for name in plausible if counts[name] >= 0.9 * max(counts.values())]
        preferred = (
            name
            for name in plausible
            if len(values[name])
            and not (role in _TEXT_ROLES and mostly_matches(values[name], NUMBER_PATTERN))
        )
        return next(iter([*preferred, *plausible]), names[0] if is_required else None)

    mapping = _assign_roles(mapping, sample.columns, overrides, select_column)
    if "url" in mapping.role_names and "url" not in {*mapping.roles, *mapping.overridden_roles}:
        unused = index_headers(name for name in sample.columns if name not in mapping.roles.values())
        for name in match_headers(PAGE_HEADERS, unused):
            if mostly_matches(sample_values(sample[name]), URL_PATTERN):
                return _with_roles(mapping, {**mapping.roles, "url": name})
    return mapping


def _assign_roles(
    mapping: ColumnMapping,
    header: Sequence[str],
    overrides: ColumnOverrides,
    select_column: Callable[[str, list[str]], str | None],
) -> ColumnMapping:
    overridden = overrides.resolve(header, mapping.role_names)
    for role, fallback in (mapping.known_format.fallbacks if mapping.known_format else {}).items():
        if role in overridden:
            overridden[fallback] = None
    mapping = replace(mapping, overridden_roles=mapping.overridden_roles | overridden.keys())
    roles = {**mapping.roles, **{role: name for role, name in overridden.items() if name}}
    name_by_key = index_headers(header)
    positions = mapping.known_format.positions if mapping.known_format and not mapping.roles else {}
    roles |= {role: header[n - 1] for role, n in positions.items() if role not in mapping.overridden_roles}
    # A known format's own headers are assigned before any synonym.
    matched_roles = [
        r for r, patterns in mapping.format_roles.items() if match_headers(patterns, name_by_key)
    ]
    for role in (*matched_roles, *mapping.role_names):
        if role not in roles and role not in mapping.overridden_roles:
            names = [n for n in mapping.list_candidates(role, name_by_key) if n not in roles.values()]
            if names and (name := select_column(role, names)):
                roles[role] = name
    return _with_roles(mapping, roles)


def _with_roles(mapping: ColumnMapping, roles: Mapping[str, str]) -> ColumnMapping:
    return replace(mapping, roles={role: roles[role] for role in mapping.role_names if role in roles})


def _has_signature(known: KnownFormat, name_by_key: Mapping[str, str]) -> bool:
    has_all = all(match_headers(patterns, name_by_key) for patterns in known.signature)
    return has_all and not match_headers(known.excluded, name_by_key)


def _find_known_format(sample: pl.DataFrame, input_type: InputType) -> KnownFormat | None:
    def has_layout(pattern: str) -> bool:
        columns = sample.get_columns() if sample.width <= _MAX_LAYOUT_COLUMNS else []
        return bool(re.fullmatch(pattern, column_values.describe_layout(list(map(sample_values, columns)))))

    name_by_key = index_headers(sample.columns)
    for known in KNOWN_FORMATS:
        is_match = known.input_type is input_type and _has_signature(known, name_by_key)
        if is_match and (known.layout is None or has_layout(known.layout)):
            return known
    return None


def _select_input_type(
    as_log: ColumnMapping, as_documents: ColumnMapping, sample: pl.DataFrame
) -> ColumnMapping:
    """A table without a query is a documents table, unless it resembles a log with a custom header."""
    log_roles, document_roles = as_log.roles, as_documents.roles
    query_names = as_log.list_candidates("query", index_headers(sample.columns))
    if as_log.known_format or ("query" in log_roles and "query" in as_log.overridden_roles):
        is_log = True
    elif query_names and "query" not in as_log.overridden_roles:
        has_text = "text" in document_roles and "title" in document_roles
        is_log = not (normalize_header(query_names[0]) == "keyword" and has_text)
    elif as_documents.known_format:
        is_log = False
    elif not document_roles.keys() & {"title", "url", "text"}:
        is_log = True
    else:
        key = next(document_roles[r] for r in ("doc_id", "url", "title", "text") if r in document_roles)
        repeats_keys = _has_repeats(sample[key]) and len(document_roles) < sample.width
        has_users = bool(log_roles.keys() & _LOG_ONLY_ROLES) and "text" not in document_roles
        is_log = repeats_keys or has_users or ("clicks" in log_roles and "title" not in log_roles)
    return as_log if is_log else as_documents


def _drop_misassigned_roles(mapping: ColumnMapping, sample: pl.DataFrame) -> ColumnMapping:
    """In a log, `id` may be a row number, `name` the user's name, and `query_id` the id of a query's text.

    Beside a valid date, `time` may be a latency. Beside a valid timestamp, `day` may be a weekday.
    """
    roles = dict(mapping.roles)
    keys = {r: normalize_header(name) for r, name in roles.items() if r not in mapping.overridden_roles}
    if keys.get("doc_id") == "id" and sample.height >= _MIN_SAMPLE_ROWS:
        ids = sample[roles["doc_id"]]
        labels = [sample[roles[role]] for role in ("url", "title") if role in roles]
        if ids.n_unique() == len(ids) and (_has_repeats(labels[0]) if labels else is_row_number(ids)):
            del roles["doc_id"]
    if keys.get("title") == "name" and not roles.keys() & {"doc_id", "url"}:
        del roles["title"]
    if "time" in roles and "day" in roles:
        times, days = sample_values(sample[roles["time"]]), sample_values(sample[roles["day"]])
        if "time" in keys and column_values.has_durations(times) and column_values.has_times(days):
            del roles["time"]
        elif "day" in keys and not column_values.fits_role(days, "day") and column_values.has_dates(times):
            del roles["day"]
    is_ubi_search = normalize_header(roles.get("query", "")) == "userquery" and DOCUMENT_ROLES.isdisjoint(
        roles
    )
    if "query_id" in keys and not is_ubi_search and not roles.keys() & {"action", "client", "application"}:
        del roles["query_id"]
    return replace(mapping, roles=roles)


def is_row_number(values: pl.Series) -> bool:
    return (values.cast(pl.Int64, strict=False).diff().slice(1) == 1).fill_null(False).all()


def _has_repeats(values: pl.Series) -> bool:
    return values.drop_nulls().n_unique() < 0.9 * values.count()
