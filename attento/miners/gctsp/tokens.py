"""The tokens that become nodes: a word, a number, a punctuation mark or one Han character.

Chinese is split into characters because a query and a title seldom segment a phrase identically.
A token includes its leading whitespace, so concatenating tokens restores the text.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from attento.miners.cluster import Cluster
from attento.miners.gctsp.settings import Script
from attento.nlp.languages import LANGUAGES
from attento.nlp.normalization import HAN, HAN_CHARACTER, SPACE_BESIDE_HAN

# Trained weights depend on this data, so it excludes plugin languages, unlike `LEXICON`.
ENGLISH = LANGUAGES[Script.EN]
STOP_WORDS = ENGLISH.lexicon.stop_words | LANGUAGES[Script.ZH].lexicon.stop_words

_LETTER = rf"(?:[^\W_{HAN}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff])"
_TOKEN = re.compile(
    rf"\s*(?:[{HAN}]|(?:[A-Za-z]\.){{2,}}|\d+(?:[.,/]\d+)+|['’](?i:s|t|re|ve|ll|d|m)\b|{_LETTER}+|\S)"
)
_LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u024f]+")
_OTHER_WORD = re.compile(rf"[^\W\d_A-Za-z\u00aa-\u024f\uff00-\uff5e{HAN}]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
_MAX_MEAN_TOKEN_LENGTH = 12  # Bounds the prefix of a very long text that is scanned.


def tokenize_text(text: str, max_tokens: int) -> list[str]:
    prefix = text.lstrip()[: max_tokens * _MAX_MEAN_TOKEN_LENGTH].rstrip()
    return _TOKEN.findall(prefix.encode(errors="replace").decode())[:max_tokens]


@lru_cache(maxsize=2**16)
def to_node_key(token: str) -> str:
    word = unicodedata.normalize("NFKC", token).strip().lower().replace("’", "'")
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word[:-1] + "ie" if len(word) > 3 and word.endswith("y") else word
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


def is_word(token: str) -> bool:
    return token.lstrip()[:1].isalnum()


def join_segments(segments: Iterable[Iterable[str]]) -> str:
    """Join token sequences into one phrase, with no space next to a Han character."""
    text = " ".join(" ".join("".join(segment) for segment in segments).split())
    return text if text.isascii() else SPACE_BESIDE_HAN.sub("", text)


def detect_script(cluster: Cluster) -> Script:
    """Return the majority script of the first texts of `cluster`. Chinese often contains Latin names."""
    sample = " ".join(text[:80] for text in (*cluster.queries[:1], *cluster.titles[:2]))
    if sample.isascii():
        return Script.EN
    han, latin, other = (len(regex.findall(sample)) for regex in (HAN_CHARACTER, _LATIN_WORD, _OTHER_WORD))
    if other > max(han, latin) or 4 * len(_KANA.findall(sample)) > max(han, 4 * latin):
        return Script.OTHER
    return Script.ZH if han and 2 * han >= latin else Script.EN
