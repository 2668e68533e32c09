"""URL parameters that only other rows show to be no part of a page's identity."""

from urllib.parse import unquote_plus

import polars as pl

from attento.ingestion.cleaning.text import map_matches
from attento.ingestion.cleaning.urls import DIGEST_PREFIX, REFERRAL_PARAMETER, remove_parameters, to_page_key

_NAME_PARAMETER = r"^(?:.*(?:id|slug)|title|page|category|cat|tag|brand|topic|article|doc|product|item|sku)$"
"""The value is the page's name, which a user may well search for."""
_CODE_PARAMETER = rf"^(?:{REFERRAL_PARAMETER}|key|track.*|code|no|model|part|isbn|p|v)$"
"""The value identifies the page if it has a digit."""


def to_word_key(text: pl.Expr) -> pl.Expr:
    """Return the lower-case words of `text`, each with a space on both sides."""
    words = text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\W_]+", " ").str.strip_chars()
    return " " + words + " "


def decode_urls(urls: pl.Series) -> pl.Series:
    """Decode twice, since a URL in a parameter is encoded twice."""
    decoded = map_matches(urls, "%", lambda url: unquote_plus(unquote_plus(url)))
    return decoded.str.replace_all("+", " ", literal=True)


def find_referral_parameters(pages: pl.DataFrame) -> pl.DataFrame:
    """Return the `url` and `name` of each parameter such as `ref` that does not change the page's `title`."""
    pages = pages.select("url", "title").drop_nulls("url").unique()
    parameters = _split_parameters(pages).filter(
        pl.col("name").str.contains(f"(?i)^(?:{REFERRAL_PARAMETER})$")
        | pl.col("value").str.starts_with(DIGEST_PREFIX)
    )
    if parameters.is_empty():
        return parameters.select("url", "name")
    bases = compute_stripped_urls(parameters)
    base = to_page_key(pl.coalesce("stripped_url", "url"))
    variants = pages.join(bases, "url", "left").with_columns(base=base, page=to_page_key(pl.col("url")))
    title_count = pl.col("title").drop_nulls().n_unique().over("base")
    is_same_page = (pl.col("page").n_unique().over("base", "title") > 1) & pl.col("title").is_not_null()
    # With no titles to compare, a path that already names the page needs no such parameter.
    has_slug = pl.col("base").str.contains(r"/[^/?]*\w[-_]\w[^/?.]*(?:\.html?)?$")
    has_bare_variant = (pl.col("page") == pl.col("base")).any().over("base")
    is_referral = (title_count <= 1) & (is_same_page.any().over("base") | has_slug | has_bare_variant)
    return parameters.join(variants.filter(is_referral), "url", "semi").select("url", "name")


def find_search_parameters(mentions: pl.DataFrame) -> pl.DataFrame:
    """Return the `url`, `name` and decoded `value` of each parameter that repeats a `raw_query`."""
    name, value = pl.col("name").str.to_lowercase(), pl.col("value")
    parameters = _split_parameters(mentions)
    parameters = parameters.with_columns(value=decode_urls(parameters["value"]))
    is_phrase = value.str.contains(r"\S\s+\S")
    is_code = name.str.contains(_CODE_PARAMETER) & value.str.contains(r"\d")
    parameters = parameters.filter(is_phrase | ~(name.str.contains(_NAME_PARAMETER) | is_code))
    if parameters.is_empty():
        return parameters
    query_key, value_key = to_word_key(pl.col("raw_query")), to_word_key(value)
    # Some tools log the previous page with a search, so a phrase may be the query of another row.
    all_queries = mentions.select(pl.col("raw_query").drop_nulls().unique()).select(query_key).to_series()
    has_overlap = value_key.str.contains(query_key, literal=True)
    has_overlap |= query_key.str.contains(value_key, literal=True) | value_key.is_in(all_queries.implode())
    is_echo = ((value_key == query_key) & value.str.contains(r"\w")) | (is_phrase & has_overlap)
    # A slug of the query inside a longer value, as in `filter=name:a-b`, on a page that is not titled so.
    has_slug = value_key.str.contains(query_key, literal=True) & query_key.str.contains(r"\w \w")
    is_echo |= has_slug & ~to_word_key(pl.col("title").fill_null("")).str.contains(query_key, literal=True)
    pairs = parameters.join(mentions.select("url", "raw_query", "title").unique(), "url")
    pairs = pairs.with_columns(is_echo=is_echo.fill_null(False))
    # A single word identifies the page if other queries lead to the same URL.
    is_search = pl.col("is_echo") & (is_phrase | pl.col("is_echo").all().over("url", "name"))
    return pairs.filter(is_search).select("url", "name", "value").unique()


def compute_stripped_urls(parameters: pl.DataFrame) -> pl.DataFrame:
    """Return each `url` of `parameters` with its `stripped_url`, which lacks the parameters in `name`."""
    names = parameters.group_by("url").agg("name")
    stripped_urls = pl.Series([remove_parameters(*row) for row in names.iter_rows()], dtype=pl.String)
    return names.select("url", stripped_url=stripped_urls)


def _split_parameters(pages: pl.DataFrame) -> pl.DataFrame:
    url, pair = pl.col("url"), pl.col("pair")
    urls = pages.select(url.filter(url.str.contains("?", literal=True)).unique())
    pairs = urls.with_columns(pair=url.str.extract(r"^[^#?]*\?([^#]+)").str.split("&")).drop_nulls()
    return pairs.explode("pair").select(
        url, name=pair.str.extract("^([^=]*)"), value=pair.str.replace("^[^=]*=", "")
    )
