"""Pages that a site generates for one visitor: orders, accounts, and links with a secret token."""

import polars as pl

from attento.ingestion.cleaning.pii import PII_PREFILTER, has_pii
from attento.ingestion.cleaning.urls import OPAQUE_TOKEN
from attento.nlp.languages import LEXICON

_RECORD = (
    "order|invoice|receipt|booking|reservation|appointment|prescription|statement|shipment|payslip|claim"
    "|refund"
)
_ACTION = (
    "reset|recover|verify|verification|confirm|confirmation|activate|activation|unsubscribe|invite|invitation"
    "|magic|login|signin|auth|oauth|token|session|password|checkout|cart|tracking|share|profile|user|customer"
    "|patient|account|inbox"
)
_FILLER = "my|your|view|track|link|status|details?|history|e?mail|received|accept|forgot|id"
_ANY_WORD = rf"(?:{_RECORD}|{_ACTION}|{_FILLER})s?"
_PERSONAL_SEGMENT = rf"(?:{_ANY_WORD}[-_]?)*(?:{_RECORD}|{_ACTION})s?(?:[-_]?{_ANY_WORD})*(?:\.\w+)?"
# A personal directory, then an id, a token or a name. "/help/password/reset" is the same for everyone.
_PERSONAL_URL = (
    rf"(?:^|/)(?i:{_PERSONAL_SEGMENT})[/?](?:.*[/=])?(?:[^/]*\d{{4}}|\d+(?:[/&]|$)|[\w-]*[a-zA-Z]\d+[a-zA-Z]"
    r"|[\w-]*[a-z][A-Z][\w-]*[a-z][A-Z]|[a-zA-Z]{20}|[a-zA-Z]+\d+(?:[/&]|$))"
    r"|(?i:/(?:my-?)?(?:account|patient|customer|inbox)s?/\w)|eyJ[\w-]{10,}\.[\w-]{10}"
)
_FULL_NAME = r"\p{Lu}[\w'-]+(?: \p{Lu}\.?)? \p{Lu}[\w'-]+"
_STREET = r"\d{1,5} (?:\p{Lu}\w* ){1,3}(?:St|Street|Ave|Avenue|Rd|Road|Ln|Lane|Dr|Drive|Blvd|Way|Ct|Court)\b"
_PERSONAL_TITLE = (
    rf"(?:^|[|:-] )(?i:(?:your |my )?(?:{_RECORD}|account)s?"
    r"(?: confirmation| details| status| history| summary)?)"
    rf"(?::? (?i:no\.? |number )?#?[A-Z-]*\d[\d-]{{3}}| #\w|(?: for|:| -) {_FULL_NAME})"
    rf"|^(?i:your (?:{_RECORD}|account|password))\b|^(?i:reset your password)$"
    rf"|\w's (?i:{_RECORD}|account|cart|basket|profile|wish ?list|dashboard|inbox)s?(?:$| [|-])"
    r"|^(?i:welcome back|signed in as|logged in as)[,:]? \p{Lu}"
    r"|(?:^|[|:-] )(?i:welcome|hello|hi|hey|dear|thanks|thank you),(?: \p{Lu}[\w'.-]*){1,4}(?:$|[!|]| [|-])"
    rf"|{_FULL_NAME}(?:,| [|-]) {_STREET}"
    r"|(?:订单|运单|发票)(?:号|详情)?[ :：#]*\d{4}|的(?:订单|账户)"
)
# Without punctuation these also match product titles, so the first group must be a known given name.
_NAMED_TITLES = (
    r"^(?i:(?:welcome|hello|thanks|thank you),|hi,?|dear,?) (\p{Lu}\w+)",
    rf"(\p{{Lu}}\w+) \p{{Lu}}[\w'-]+ {_STREET}",
)


def detect_personal_pages(pages: pl.DataFrame) -> pl.Series:
    """Return a mask over `pages`, which has `doc_id`, `has_id`, `url` and `title`."""
    title, url = pl.col("title"), pl.coalesce("url", "doc_id")
    path = url.str.replace(r"^(?:[a-z]+:)?//[^/]*", "")
    titles = pages["title"].unique().drop_nulls()
    candidates = titles.filter(titles.str.contains(PII_PREFILTER))
    given_names = sorted(LEXICON.given_names)
    # A content management system also has opaque ids, but its pages have titles.
    is_untitled_token = ~pl.col("has_id") & title.is_null() & path.str.contains(OPAQUE_TOKEN)
    is_personal = pl.any_horizontal(
        path.str.contains(_PERSONAL_URL),
        is_untitled_token,
        title.str.contains(_PERSONAL_TITLE),
        title.is_in(pl.Series(filter(has_pii, candidates), dtype=pl.String).implode()),
        *(title.str.extract(pattern).str.to_lowercase().is_in(given_names) for pattern in _NAMED_TITLES),
    )
    return pages.select(is_personal.fill_null(False)).to_series()
