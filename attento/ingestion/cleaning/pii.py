"""PII detection: email addresses and phone, card and identity numbers, but not product numbers."""

import re
import unicodedata

_EMAIL = (
    r"[\w.+%-]{1,64} ?(?:@|%40) ?[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}[.。,] ?[a-z]{2,}"
    r"|\w(?:@|%40)(?:gmail|yahoo|hotmail|outlook|icloud|aol|qq|163|126)\b"
    r"|\w ?[(\[]at[)\]] ?[\w-]{1,63} ?(?:\.|[(\[]?dot)"
    r"|\w at [\w-]{1,63} dot [a-z]{2,}"
    r"|\w at (?:gmail|yahoo|hotmail|icloud)\.com"
)
PII_PREFILTER = r"(?i)[@＠]|%40|[(\[]at[)\]]| at .*(?: dot |\.com)|\d(?:[\s().+/－-]{0,3}\d){6}"
"""A fast filter that matches every text with PII."""


def _wrap_number(pattern: str) -> str:
    """Return `pattern` restricted to matches that are not part of a longer code or a measurement."""
    return rf"(?<![a-z\d])(?<![a-z\d][-./])(?:{pattern})(?![a-z\d]|[-./]\d)"


_CERTAIN_PATTERNS = [
    _EMAIL,
    r"(?<![a-z\d+])\+ ?[1-9](?:[ ().-]{0,2}\d){8,14}(?!\d)",
    r"\(\d{2,5}\) ?\d{3,4}[ .-]?\d{3,4}(?!\d)",
    r"(?:\b(?:tel|telephone|phone|mobile|cell|call|fax|whatsapp)(?: me| number| no)?(?: at| on| is)?"
    r"|电话|手机号|微信|qq|卡号|身份证)[号码是 .:#]{0,4}\d(?:[ -]?\d){6,}",
    _wrap_number(r"[1-9]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx]"),  # a Chinese identity number
    _wrap_number(r"\d{4}[ -]\d{4}[ -]\d{4}[ -]\d{4}"),
    _wrap_number(r"[a-z]{2}\d\d(?: ?[a-z]{4})?(?: ?\d{4}){3,6}(?: ?\d{1,3})?"),  # an IBAN
]
_CERTAIN_PII = re.compile("|".join(_CERTAIN_PATTERNS))
_LIKELY_PII = re.compile(
    _wrap_number(
        r"(?:1[ .-]?)?[2-9]\d\d[ .-]?[2-9]\d\d[ .-]?\d{4}"  # North America
        r"|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}"
        r"|(?:(?:00)?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}"  # a Chinese mobile
        r"|0[1-9]\d{1,2}[ -]\d{3,4}[ -]?\d{4}"
        r"|0[1-9]\d{3}[ -]\d{3}[ -]?\d{3}|0[127]\d{9}"  # with a trunk prefix
        r"|04\d\d \d{3} \d{3}|0[1-9](?:[ .]\d\d){4}"
        r"|\d{3}-\d\d-\d{4}"  # a social security number
    )
)
_CARD = re.compile(r"(?<!\d)(?:[2-6]\d{12,18}|[2-6]\d{3}(?:[ .-]\d{4,6}){2,3}(?:[ .-]\d{1,3})?)(?!\d)")
_PRODUCT_CUE = re.compile(
    r"(?:\b(?:isbn|ean|upc|gtin|sku|mpn|oem|model|part|item|p/n)(?: number| no)?"
    r"|型号|货号|条码|书号)[ .:#]{0,3}$"
)


def has_pii(text: str, document_text: str = "") -> bool:
    """A number that occurs in `document_text`, the clicked id and title, is treated as a product number."""
    text = unicodedata.normalize("NFKC", text).lower()
    if _CERTAIN_PII.search(text):
        return True
    cards = (match for match in _CARD.finditer(text) if _is_card_number(re.sub(r"\D", "", match[0])))
    return any(
        match[0] not in document_text and not _PRODUCT_CUE.search(text[: match.start()][-30:])
        for match in (*_LIKELY_PII.finditer(text), *cards)
    )


def has_email(text: str) -> bool:
    return bool(re.search(_EMAIL, text.lower()))


def _is_card_number(digits: str) -> bool:
    """Return whether `digits` passes the Luhn check and is not a barcode."""
    numbers = [int(digit) for digit in reversed(digits)]
    luhn_sum = sum(numbers[::2]) + sum(sum(divmod(2 * number, 10)) for number in numbers[1::2])
    is_barcode = len(numbers) <= 14 and (sum(numbers[::2]) + 3 * sum(numbers[1::2])) % 10 == 0
    return len(numbers) >= 13 and luhn_sum % 10 == 0 and not is_barcode
