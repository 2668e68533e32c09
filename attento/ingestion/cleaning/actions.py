"""Classification of the free-form action names of events, such as "item_click" or "addToCart"."""

import polars as pl

from attento.ingestion.cleaning.text import map_distinct

_STANDARD_CLICK = "^(?:click|clickthrough|addtocart|purchase|watch|view)$"
_SEARCH = "^(?:on|user|site|submit)?(?:search|query)(?:ed|submit|submitted|executed|performed|issued)?$"
_INTEREST = (
    r"click|\b(?:tap|tapped|select|selected|open|opened|view|viewed|pageview|watch|watched|play|played|read"
    r"|visit|download|downloaded|buy|purchase|purchased|order|ordered|checkout|conversion|convert|cart|basket"
    r"|bag|addtocart|add2cart|wishlist|favorite|favourite|bookmark|like|save)\b"
)
_NO_INTEREST = (
    r"\b(?:impressions?|hover|scroll|remove|removed|delete|cancel|close|dismiss|exit|no|filter|facet|sort"
    r"|pagination|suggestions?|autocomplete|typeahead)\b"
    r"|^view (?:item list|search)|(?:list|results|search) view"
)


def classify_actions(names: pl.Series) -> pl.DataFrame:
    """Return whether each name `is_search`, `is_standard_click` (in the UBI schema) and `shows_interest`."""

    def split_words(distinct: pl.Series) -> pl.Series:
        spaced = (
            distinct.str.normalize("NFKC")
            .str.replace_all(r"(\p{Ll})(\p{Lu})", "${1} ${2}")
            .str.to_lowercase()
        )
        return spaced.str.replace_all(r"[\W_]+", " ").str.strip_chars()

    words = map_distinct(names, split_words)
    joined = words.str.replace_all(" ", "", literal=True)
    columns = {
        "is_search": joined.str.contains(_SEARCH),
        "is_standard_click": joined.str.contains(_STANDARD_CLICK),
        "shows_interest": words.str.contains(_INTEREST) & ~words.str.contains(_NO_INTEREST),
    }
    return pl.DataFrame(columns).fill_null(False)
