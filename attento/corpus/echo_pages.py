"""Pages that were generated from a query, as opposed to ordinary pages whose titles match it."""

import polars as pl

from attento.corpus.url_parameters import decode_urls, to_word_key
from attento.nlp.languages import LEXICON

_SEARCH_WORD = r"search(?:ed|ing)?|suche|suchergebnisse?|recherche|b[uú]squeda|buscar?|ricerca|zoeken|поиск"
_RESULTS_WORD = r"results?|matches|hits|ergebnisse|treffer|r[eé]sultats?|resultados?|risultati"
_SEARCH_CUE = rf"\b(?:{_SEARCH_WORD})\b|搜索|搜尋|检索|検索|검색|\b\d{{1,3}} (?:{_RESULTS_WORD})\b"
_RESULTS_PHRASE = (
    rf"\b(?:{_RESULTS_WORD}|found) (?:for|matching|für|pour|para|per)\W*$|^(?:{_RESULTS_WORD})\W+$"
)
_LISTING_WORD = r"for sale|buy|shop|find|browse|deals|offers|prices|products|items|listings|kaufen"
_SEARCH_SEGMENT = (
    rf"(?i)/(?:s|q|k|sch|find|{_RESULTS_WORD}|(?:site|catalog)?(?:{_SEARCH_WORD}))"
    r"(?:[-_]?results?)?(?:\.[a-z]+)?"
)
_SEARCH_PATH = rf"{_SEARCH_SEGMENT}(?:[/?:]|$)|/q-"
_SEPARATOR = r"\s(?:[-–—·•»:]|::)\s|:\s|[|｜丨_]"
_QUOTES = "[\"'“”„«»「」]"
_MIN_TEMPLATE_QUERIES = 3
_MIN_TEMPLATE_ECHO_RATIO = 0.8
_MAX_TEMPLATES = 50
_MAX_CONTEXT_BYTES = 50
"""A title with more text around the query has content of its own."""


def detect_echo_pages(mentions: pl.DataFrame) -> pl.Series:
    """Return a mask over `mentions`: whether `title`, `url` or `doc_id` was generated from `raw_query`."""
    rows = mentions.with_row_index().with_columns(query=pl.col("raw_query").str.to_lowercase())
    indices = pl.concat([_find_title_echoes(rows), _find_url_echoes(rows)])
    return rows["index"].is_in(indices.implode())


def _find_url_echoes(rows: pl.DataFrame) -> pl.Series:
    """The path has the query below a search directory, or in lower case with its spaces, unlike a slug."""
    location = pl.concat_str("url", pl.when("has_id").then("doc_id"), separator=" /", ignore_nulls=True)
    rows = rows.with_columns(location="/" + location.str.replace(r"^(?:[a-z]+:)?//[^/]*", ""))
    rows = rows.filter(pl.col("location").str.contains(rf"{_SEARCH_PATH}|%20|\+|\s[^/]"))
    if rows.is_empty():
        return rows["index"]
    rows = rows.with_columns(location=decode_urls(rows["location"]))
    location, query, query_key = pl.col("location"), pl.col("query"), to_word_key(pl.col("query"))
    has_query = to_word_key(location).str.contains(query_key, literal=True)
    has_query |= to_word_key(pl.col("title")).str.contains(query_key, literal=True)
    has_phrase = location.str.contains(rf"(?:{_SEARCH_PATH})[^/?]*[^/?\s]\s+[^/?\s]")
    is_verbatim = query.str.contains(r"\p{Ll}.*\s") & location.str.contains(query, literal=True)
    # Ingestion removes the parameter and the title of the usual result page, which leaves only its path.
    has_query |= (
        pl.col("title").is_null() & ~pl.col("has_id") & location.str.contains(f"{_SEARCH_SEGMENT}/?$")
    )
    return rows.filter((location.str.contains(_SEARCH_PATH) & has_query) | has_phrase | is_verbatim)["index"]


def _find_title_echoes(rows: pl.DataFrame) -> pl.Series:
    titles = rows["title"].drop_nulls().unique()
    query, title, parts = pl.col("query"), pl.col("title"), pl.col("parts")
    before, after, prefix, suffix = map(pl.col, ("before", "after", "prefix", "suffix"))
    matches = rows.filter(title.str.to_lowercase().str.contains(query, literal=True))
    if matches.is_empty():
        return matches["index"]
    matches = matches.with_columns(parts=title.str.to_lowercase().str.split(query))
    matches = matches.with_columns(before=parts.list.first(), after=parts.list.slice(1).list.join(" "))
    matches = matches.filter(~before.str.contains(r"[a-z\d]$"), ~after.str.contains(r"^[a-z\d]"))
    # `prefix` and `suffix` surround the query in its segment of the title, so they exclude the site name.
    matches = matches.with_columns(
        prefix=before.str.replace(rf"^.*(?:{_SEPARATOR})", ""),
        suffix=after.str.replace(rf"(?:{_SEPARATOR}).*$", ""),
    )
    context = prefix + " " + suffix
    other_words = context.str.replace_all(rf"\b(?:{_LISTING_WORD}|online|best|great|new|used|\d+)\b", " ")
    is_listing = context.str.contains(rf"\b(?:{_LISTING_WORD})\b")
    is_listing &= _split_words(other_words).list.eval(_is_stop_word()).list.all()
    is_quoted = before.str.contains(f"{_QUOTES}$") & after.str.contains(f"^{_QUOTES}")
    remainder = before + " " + after
    is_search = remainder.str.contains(_SEARCH_CUE) & (remainder.str.len_bytes() <= _MAX_CONTEXT_BYTES)
    is_echo = is_search | before.str.contains(_RESULTS_PHRASE) | is_listing | is_quoted
    # A site that capitalizes its titles would not start one in lower case.
    is_lower_case = (prefix == "") & query.str.contains(r"^\p{Ll}") & title.str.contains(query, literal=True)
    is_lower_case &= (suffix.str.len_bytes() <= _MAX_CONTEXT_BYTES) & ~title.str.contains(r"\p{Han}")
    other_titles = titles.filter(~titles.is_in(matches.filter(is_lower_case)["title"].implode()))
    if other_titles.str.contains(r"^\p{Lu}").sum() > other_titles.str.contains(r"^\p{Ll}").sum():
        is_echo |= is_lower_case
    echoes = matches.filter(is_echo), _select_templated(matches, titles), _select_dynamic(matches)
    return pl.concat(frame["index"] for frame in echoes)


def _select_templated(matches: pl.DataFrame, titles: pl.Series) -> pl.DataFrame:
    """Select templates such as "Top picks for {query}", which nearly always surround the clicking query.

    A template needs a function word, since a brand also precedes many product types.
    """
    has_stop_word = (
        _split_words(pl.col("prefix") + " " + pl.col("suffix")).list.eval(_is_stop_word()).list.any()
    )
    templates = matches.filter(has_stop_word).group_by("before", "after").agg(count=pl.n_unique("title"))
    templates = templates.filter(pl.col("count") >= _MIN_TEMPLATE_QUERIES)
    templates = templates.sort("count", "before", "after", descending=True).head(_MAX_TEMPLATES)
    titles = titles.str.to_lowercase()
    is_echo = []
    for before, after, count in templates.iter_rows():
        title_count = len(titles.filter(titles.str.starts_with(before) & titles.str.ends_with(after)))
        is_echo.append(count >= _MIN_TEMPLATE_ECHO_RATIO * title_count)
    return matches.join(templates.filter(pl.Series(is_echo, dtype=pl.Boolean)), ["before", "after"], "semi")


def _select_dynamic(matches: pl.DataFrame) -> pl.DataFrame:
    """Select the pages that insert different queries into the same title."""
    key = "doc_id", "before", "after"
    return matches.filter(pl.col("query").n_unique().over(key) > 1)


def _split_words(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(r"\w+")


def _is_stop_word() -> pl.Expr:
    return pl.element().is_in(sorted(LEXICON.stop_words))
