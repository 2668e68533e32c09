"""Search result pages that can be recognized only before their URL and title are cleaned."""

import re
from functools import cache
from urllib.parse import unquote_plus

import polars as pl

from attento.ingestion.cleaning.urls import MAX_URL_LENGTH, SEARCH_PARAMETER, clean_url, extract_slug_title
from attento.nlp.normalization import to_name_key

RESULTS_TITLE = r"(?i)\bsearch results?\b|^results for\b|^search: |you searched for|搜索结果"
_SEARCH_TEXT = rf"(?i)(?:(?:[?&#]|&amp;)(?:{SEARCH_PARAMETER})=|/search/)([^&#?]+)"
_PAGE_ID = re.compile(
    r"(?i)^(?:[a-z]+://)?[^/]*/[^?]*\d[^/?]*/?(?:\?|$)|[?&](?:id|\w*(?:sku|item|product)\w*)="
)


def remove_result_pages(cells: pl.DataFrame) -> pl.DataFrame:
    """Set `doc_id`, `url` and `title` to null in the rows of the raw `cells` that have a result page."""
    url, title = pl.coalesce("url", "doc_id").str.head(MAX_URL_LENGTH), pl.col("title")
    pages = cells.select(title, url=url, search_text=url.str.extract(_SEARCH_TEXT)).with_row_index()

    @cache
    def has_search_text(title: str, url: str, search_text: str) -> bool:
        return is_result_page(clean_url(url) or "", title, unquote_plus(search_text))

    indices = [index for index, *page in pages.drop_nulls().iter_rows() if has_search_text(*page)]
    # Without its title, such a page would be named after its slug, which may be the query too.
    has_query = title.str.to_lowercase().str.contains(pl.col("query").str.to_lowercase(), literal=True)
    is_removed = pl.int_range(pl.len()).is_in(indices) | (title.str.contains(RESULTS_TITLE) & has_query)
    return cells.with_columns(pl.when(~is_removed.fill_null(False)).then(pl.col("doc_id", "url", "title")))


def is_result_page(url: str, title: str, search_text: str) -> bool:
    """Return whether `title` repeats `search_text`, which was a parameter of the cleaned `url`.

    Sites also append the search text to links to ordinary pages, whose URLs have an id or a matching slug.
    """
    words, title_key = to_name_key(search_text).split(), to_name_key(title)
    repeated = [word for word in words if word in title_key]
    if not repeated or 2 * len(repeated) < len(words) or _PAGE_ID.search(url):
        return False
    return set(to_name_key(extract_slug_title(url) or "").split()).isdisjoint(repeated)
