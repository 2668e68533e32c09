"""Text normalization. Node ids depend on its output."""

import re
import unicodedata

HAN = r"\u3400-\u9fff\uf900-\ufaff"
HAN_CHARACTER = re.compile(f"[{HAN}]")

_APOSTROPHES = re.compile(r"['’‘`´]")
_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_PUNCTUATION = re.compile(
    r"[^\w+#.\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff]|_|(?<!\d)\.|\.(?!\d)|(?<![a-z+])[+#]"
)
_ASCII_TRANSLATION = bytes(
    code if chr(code).isalnum() or chr(code) in ".+#" else ord(" ") for code in bytes(range(256)).lower()
)
_ASCII_PUNCTUATION = re.compile(r"\.(?:(?!\d)|(?<!\d.))|[+#](?<![a-z+].)")
SPACE_BESIDE_HAN = re.compile(rf"(?<=[{HAN}]) | (?=[{HAN}])")


def normalize_text(text: str) -> str:
    """Return `text` in NFKC and lower case, with single spaces: the form in which queries are counted."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def to_name_key(text: str) -> str:
    """Return the lookup key of a name: `normalize_text` without accents and punctuation.

    "Spider-Man" and "spider man" share a key; "1.5" and "15", or "C++" and "C", do not.
    """
    if text.isascii() and (key := " ".join(_strip_ascii_punctuation(text).split())):
        return key
    lowered = normalize_text(_APOSTROPHES.sub("", text))
    unaccented = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", lowered)))
    return SPACE_BESIDE_HAN.sub("", " ".join(_PUNCTUATION.sub(" ", unaccented).split())) or lowered


def _strip_ascii_punctuation(text: str) -> str:
    """Equivalent to substituting `_PUNCTUATION`, and several times as fast."""
    stripped = text.encode().translate(_ASCII_TRANSLATION, b"'`").decode()
    return (
        _ASCII_PUNCTUATION.sub(" ", stripped)
        if "." in stripped or "+" in stripped or "#" in stripped
        else stripped
    )
