"""Removal of tracking parameters and PII from URLs, and title extraction from slugs."""

import re
from collections.abc import Collection
from hashlib import blake2b
from urllib.parse import unquote, unquote_plus

import polars as pl

from attento.ingestion.cleaning.pii import has_email, has_pii
from attento.ingestion.cleaning.text import map_matches, normalize_nulls

SEARCH_PARAMETER = r"q|s|k|wd|query[^=&]*|search[^=&]*|keywords?"
_PRIVATE_PARAMETER = re.compile(
    r"(?:utm|mtm|pk|hsa|mc|_hs|_ga|_gl|gad|pd_rd|pf_rd|mkt|aff|vero|oly|x-amz)[_-].*|_hs(?:enc|mi)|_ga|_gl|aff"
    r"|.*(?:clid|clkid|braid)|ref_|ref_(?:src|url)|referr?er|spm|scm|srsltid|igshid|cmpid|icid|affiliate.*|trk.*"
    r"|tracking.*|.*(?:token|session|sessid|password|secret|e_?-?mail|signature).*|(?:.*[_-]|tele|cell)?phone.*"
    r"|sig|auth(?:[_-].*|code|key|user|orization)?|api_?key|pwd|otp|jwt|uid|user.*|customer.*|visitor.*"
    r"|client_?id|account.*|log[io]n|uname|nick(?:name)?|(?:first|last|full)_?name|address|tel|mobile|ip|lat|lng|lon"
    rf"|{SEARCH_PARAMETER}|redirect.*|return(?:[_-]?(?:to|url|uri|path))?|next|continue"
)
REFERRAL_PARAMETER = r"ref|source|src|from|cmp|campaign.*|sid|qid|si"
"""Names that usually attribute a visit, but identify the page on some sites. The corpus compares titles."""
_AMBIGUOUS_PARAMETER = re.compile(rf"{REFERRAL_PARAMETER}|key|term|track.*|ref_.+")
_SESSION_PARAMETER = re.compile(r"sid|qid|si")
_TRAFFIC_SOURCE = re.compile(
    r"(?:.*[_.-])?(?:e?mail|newsletter|rss|feed|social|share|ads?|cpc|banner|promo|affiliate|partner|google|bing"
    r"|facebook|fb|twitter|instagram|reddit|linkedin|youtube|home(?:page)?|nav|menu|header|footer|sidebar|search"
    r"|sr|serp|related|recommended|app|web|direct|organic|true|false|com|org|net)\d*(?:[_.-].*)?"
)
OPAQUE_TOKEN = (
    r"\d[A-Za-z]{1,8}\d[A-Za-z\d]{13}|[A-Za-z\d]{13}\d[A-Za-z]{1,8}\d|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}"
)
"""Part of a random key or a UUID."""
DIGEST_PREFIX = "digest-"
_DIGITS_TO_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # Digits could resemble PII or a token.
_MAX_PAGE_KEY_LENGTH = 100
_MAX_NUMERIC_ID_LENGTH = 8
_NEEDS_CLEANING = r"[?#;@%\s]|/[Ss]earch/|^(?:[^/]*//)?[^/]*[A-Z]|^[A-Z]|\d{3}[-.+]?\d{3}[-.+]?\d{4}"
_URL_PARTS = re.compile(
    r"(?:([a-z][a-z\d+.-]*://|//)(?:[^/?#]*@)?)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.I | re.S
)
_GENERIC_SLUG = re.compile(
    r"index|default|home|main|page|view|show|item|product|detail|details|article|search|amp|dp|p"
)
_IDENTIFIER = re.compile(r"(?i)(?=(?:\D*\d){5})[a-z\d.=]+|(?=.*\d)[a-z\d]{10,}")
MAX_URL_LENGTH = 4000


def clean_urls(values: pl.Series) -> pl.Series:
    return map_matches(normalize_nulls(values.str.head(MAX_URL_LENGTH)), _NEEDS_CLEANING, clean_url)


def clean_url(url: str) -> str | None:
    match = _URL_PARTS.fullmatch(url.replace("&amp;", "&"))
    assert match, "every part is optional"
    scheme, host, path, query, fragment = (part or "" for part in match.groups())
    path = re.sub(r"(?i);j?sessionid=[^/]*", "", path)
    path = re.sub(r"(?i)(?<=/search)/.*", "", path)
    path = "/".join("-" if _is_private(unquote(part)) else part for part in path.split("/"))
    pairs = (_digest_token(*pair.partition("=")) for pair in query.split("&") if pair)
    parameters = sorted(
        name + equals + value
        for name, equals, value in pairs
        if _is_page_parameter(name.lower(), unquote_plus(value))
    )
    # A fragment identifies a page only if it is a client-side route.
    is_route = fragment.startswith(("/", "!")) and not _is_private(unquote(fragment))
    route = "#" + fragment.partition("?")[0] if is_route else ""
    site = host.lower().rpartition("@")[2] if scheme or "." in host else host
    return (scheme.lower() + site + path + ("?" if parameters else "") + "&".join(parameters) + route) or None


def _digest_token(name: str, equals: str, value: str) -> tuple[str, str, str]:
    """A random `key` is a secret or a page id. Its digest keeps pages apart and reveals nothing."""
    if name.lower() == "key" and re.fullmatch(r"[\w-]+", value) and re.search(OPAQUE_TOKEN, value):
        value = DIGEST_PREFIX + blake2b(value.encode(), digest_size=6).hexdigest().translate(
            _DIGITS_TO_LETTERS
        )
    return name, equals, value


def _is_page_parameter(name: str, value: str) -> bool:
    """Return whether the parameter may identify the page. The value decides for an ambiguous `name`."""
    if _PRIVATE_PARAMETER.fullmatch(name):
        return False
    if _is_private(value or name, is_id=name.endswith(("id", "sku", "item", "ref", "key"))):
        return False
    if _SESSION_PARAMETER.fullmatch(name):
        return value.isdigit() and len(value) <= _MAX_NUMERIC_ID_LENGTH
    if _AMBIGUOUS_PARAMETER.fullmatch(name):
        is_key = re.fullmatch(rf"\w[\w.:/-]{{0,{_MAX_PAGE_KEY_LENGTH}}}", value) and "://" not in value
        is_referral = name not in ("key", "term") and _TRAFFIC_SOURCE.fullmatch(value.lower())
        return bool(is_key) and not is_referral and not re.search(OPAQUE_TOKEN, value)
    return True


def _is_private(part: str, is_id: bool = True) -> bool:
    """If `is_id` is True, an unformatted number of phone-number length is treated as a page id."""
    if re.search(r"@\dx\.", part):
        return False
    if is_id and not re.search(r"\d{3}[ .)-]\d{3,4}[ .-]\d{4}|^\+|^[3-6]\d{14,15}$", part):
        return has_email(part)
    return has_pii(part)


def remove_parameters(url: str, names: Collection[str]) -> str:
    """Return the cleaned `url` without the parameters in `names`."""
    address, separator, route = url.partition("#")
    path, _, query = address.partition("?")
    pairs = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names]
    return path + ("?" if pairs else "") + "&".join(pairs) + separator + route


def to_page_key(url: pl.Expr) -> pl.Expr:
    """Return a key that ignores the scheme, "www." and a trailing slash."""
    return url.str.replace(r"^(?:https?:)?(?://)?(?:www\.)?", "").str.replace(r"/(\?|$)", "${1}")


def extract_slug_title(url: str) -> str | None:
    """Return the words of the last path segment that contains words."""
    path = re.sub(r"^(?:[a-z]+://)?[^/]*", "", url.partition("?")[0])
    for part in reversed(unquote(path).split("/")):
        words = re.split(r"[-_+\s]+", re.sub(r"(?i)\.(?:s?html?|php|aspx?|jsp|pdf|cfm|do|p)$", "", part))
        words = [word for word in words if word and not _IDENTIFIER.fullmatch(word)]
        title = " ".join(words)
        has_word = re.search(r"[^\W\d]{3}|[^\x00-\x7f]{2}", title)
        if has_word and "\ufffd" not in title and not _GENERIC_SLUG.fullmatch(title.lower()):
            # A single word followed by an id segment names a section, not the page.
            is_last = unquote(path).rstrip("/").endswith(part)
            return title if is_last or len(words) > 1 else None
    return None
