"""Removal of site names from titles. A catalog's "Game - Platform" and "Franchise: Part" are preserved."""

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.nlp.languages import LEXICON
from attento.nlp.normalization import HAN

_SEPARATOR = r" (?:[-|·•»]|::) |\s*[|｜丨]\s*"
_NAME = r"[^|｜丨]{2,40}?"
_SUFFIXES = (
    rf"^(?<rest>.*\S)(?<separator>{_SEPARATOR})(?<name>{_NAME})$",
    rf"^(?<rest>.*[{HAN}].*)(?<separator>_|-|—+)(?<name>[\w.]{{0,12}}[{HAN}][\w.]{{0,8}})$",
)
_PREFIX = rf"^(?<name>{_NAME})(?<separator>{_SEPARATOR}|: )(?<rest>\S.*)$"
_DOMAIN = r"(?i)^[a-z\d.-]+\.(?:com|org|net|edu|gov|cn|co\.uk)$"
_SUFFIX_PASSES = 2
_MIN_TITLES_WITHOUT_BAR = 5


def strip_site_names(documents: pl.DataFrame, config: CorpusConfig) -> pl.Series:
    host = pl.col("url").str.extract(r"^(?:[a-z]+://)?(?:www\.)?([^/?:]+\.[^/?:]+)")
    titles = documents.select("title", host=host, site=pl.coalesce(host, "source"))
    for pattern in (*_SUFFIXES * _SUFFIX_PASSES, _PREFIX):
        titles = _strip_affix(titles, pattern, config)
    return titles["title"]


def _strip_affix(titles: pl.DataFrame, pattern: str, config: CorpusConfig) -> pl.DataFrame:
    if not titles["title"].str.contains(pattern).any():
        return titles
    name, separator = pl.col("name"), pl.col("separator").str.strip_chars()
    parts = titles.with_columns(parts=pl.col("title").str.extract_groups(pattern)).unnest("parts")
    title_count = pl.col("rest").n_unique().over("site", "name")
    is_repeated = title_count >= config.min_site_name_titles
    is_frequent = pl.len().over("site", "name") / pl.count("title").over("site") >= config.min_site_name_ratio
    name_key = name.str.to_lowercase().str.replace(r"^the ", "").str.replace_all(r"[^\w.]", "")
    host = pl.col("host").str.replace_all("-", "").str.replace(r"\.the", ".").str.replace("^the", "")
    is_host = ("." + host + ".").str.contains("." + name_key + ".", literal=True).fill_null(False)
    is_domain, is_bar = name.str.contains(_DOMAIN), separator.is_in(["|", "｜", "丨", "::", "_"])
    has_support = pl.when(is_bar).then(is_repeated).otherwise(title_count >= _MIN_TITLES_WITHOUT_BAR)
    is_site_wide = is_frequent & has_support
    site_words, suffixes = "|".join(sorted(LEXICON.site_words)), "|".join(sorted(LEXICON.site_suffixes))
    has_site_word = name.str.contains(rf"(?i)\b(?:{site_words})\b|(?:{suffixes})$")
    is_edition = name.str.contains(rf"(?i)\d|\b(?:{'|'.join(sorted(LEXICON.edition_words))})\b|版$")
    if pattern == _PREFIX:
        # A brand also prefixes the titles on its own site, where it is part of the title.
        is_site = (is_domain & (is_host | is_repeated)) | (is_bar & (is_host | (is_site_wide & ~is_edition)))
        is_site |= is_repeated & (separator != ":") & has_site_word & is_frequent
    else:
        has_site_cue = has_site_word & (is_repeated | is_bar | pl.col("host").is_not_null())
        is_site = is_host | is_domain | (~is_edition & (has_site_cue | is_site_wide))
    title = pl.when(is_site).then(pl.col("rest").str.strip_chars()).otherwise("title")
    return parts.select("host", "site", title=title)
