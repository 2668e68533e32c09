"""The publication rule: which query texts may be published."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from attento.config.corpus import CorpusConfig
from attento.nlp.languages import LANGUAGES, LEXICON
from attento.nlp.normalization import HAN, to_name_key
from attento.nlp.tokenization import split_words

_HAN_RUN = re.compile(f"[{HAN}]+")
_SENTENCE_END = r"[.!?;][\"')\]]*\s|[。！？；\n]"
# An abbreviation such as "12 in." does not end a sentence of a title.
_TITLE_SENTENCE_END = r"(\p{Ll}{4})\. |。"
_MAX_INSERTED_WORDS = 2
_MAX_VERIFIED_SENTENCES = 200


@cache
def _build_patterns() -> tuple[str, str, str]:
    """Return the blocklist, its part for scripts without spaces, and the allowlist, over all languages."""
    blocked, allowed = [], []
    unspaced: list[str] = []
    for language in LANGUAGES:
        lexicon = language.lexicon
        if language.has_spaces:
            blocked += [rf"(?:^|[^a-z0-9])(?:{text})(?:$|[^a-z0-9])" for text in lexicon.blocklist_patterns]
            allowed += [rf"\b(?:{text})\b" for text in lexicon.allowlist_patterns]
        else:
            unspaced += lexicon.blocklist_patterns
            allowed += lexicon.allowlist_patterns
    return "|".join(blocked + unspaced), "|".join(unspaced), "|".join(allowed)


def is_blocklisted(phrase: str) -> bool:
    """Return whether `phrase` contains adult or piracy terms."""
    blocklist, _, allowlist = _build_patterns()
    return bool(re.search(blocklist, re.sub(allowlist, " ", to_name_key(phrase))))


class InvertedIndex:
    """Finds the texts that contain all of the given words."""

    def __init__(self, texts: pl.Series) -> None:
        postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        for index, text in enumerate(texts.fill_null("")):
            for term in _extract_terms(to_name_key(text), include_unigrams=True):
                postings[term].append(index)
        self._postings = {term: np.frombuffer(indices, np.intc) for term, indices in postings.items()}

    def contains_phrase(self, phrase: str) -> bool:
        return len(self.find_phrase(phrase)) > 0

    def find_phrase(self, phrase: str) -> NDArray[np.intc]:
        key = to_name_key(phrase)
        return self.find_words(split_words(key) if _HAN_RUN.search(key) else key.split())

    def find_words(self, words: Iterable[str]) -> NDArray[np.intc]:
        """Return the indices of the texts that contain all `words`."""
        terms = _extract_terms(" ".join(words), include_unigrams=False)
        if not terms or not terms <= self._postings.keys():
            return np.empty(0, np.intc)
        matches, *others = sorted((self._postings[term] for term in terms), key=len)
        for indices in others:
            matches = matches[indices.take(indices.searchsorted(matches), mode="clip") == matches]
            if not len(matches):
                break
        return matches


def _extract_terms(key: str, include_unigrams: bool) -> set[str]:
    """Han text is indexed by character bigrams, since a query and a title may be segmented differently."""
    if key.isascii():
        return set(key.split())
    terms = set(_HAN_RUN.sub(" ", key).split())
    for run in _HAN_RUN.findall(key):
        terms.update(run[start : start + 2] for start in range(len(run) - 1))
        if include_unigrams or len(run) == 1:
            terms.update(run)
    return terms


def find_publishable_queries(
    queries: pl.Series, has_several_users: pl.Series, documents: pl.DataFrame, config: CorpusConfig
) -> tuple[pl.Series, pl.Series]:
    """Return two masks over `queries`: publishable, and withheld by the blocklist.

    A query needs several users or a document that contains it; a blocklisted one needs a title.
    """
    is_public = has_several_users.clone()
    rare = (~is_public).arg_true()
    if len(rare) and documents.height:
        is_public.scatter(rare, _match_documents(queries.gather(rare), documents))
    is_blocked = pl.repeat(False, len(queries), eager=True)
    if config.allow_unfit:
        return is_public, is_blocked
    blocklist, unspaced, _ = _build_patterns()
    keys = queries.str.replace_all("['`´]", "").str.replace_all(r"[\W_]+", " ")
    is_candidate = keys.str.contains(blocklist) | keys.str.replace_all(" ", "").str.contains(unspaced)
    if blocked := [index for index in is_candidate.arg_true() if is_blocklisted(queries[index])]:
        titles = InvertedIndex(documents["title"])
        content_words = (set(split_words(queries[index])) - LEXICON.stop_words for index in blocked)
        is_blocked.scatter(blocked, [not len(titles.find_words(words)) for words in content_words])
    return is_public & ~is_blocked, is_blocked


def _match_documents(queries: pl.Series, documents: pl.DataFrame) -> pl.Series:
    """A title must contain all words of a query. A text must contain them close together in one sentence."""
    titles = InvertedIndex(_split_sentences(documents["title"], _TITLE_SENTENCE_END))
    sentences = _split_sentences(documents["text"], _SENTENCE_END)
    texts = InvertedIndex(sentences)

    def is_contained(query: str) -> bool:
        if titles.contains_phrase(query):
            return True
        indices = texts.find_phrase(query)[:_MAX_VERIFIED_SENTENCES].tolist()
        return any(_has_adjacent_words(query, sentences[index]) for index in indices)

    return pl.Series(map(is_contained, queries), dtype=pl.Boolean)


def _split_sentences(texts: pl.Series, separator: str) -> pl.Series:
    """Group 1 of `separator`, if it has one, belongs to the sentence."""
    return texts.drop_nulls().str.replace_all(separator, "${1}\n").str.split("\n").explode().drop_nulls()


def _has_adjacent_words(query: str, sentence: str) -> bool:
    """Return whether a window of `sentence` has the words of `query`, in any order, and few other words."""
    words, query_words = _split_units(sentence), _split_units(query)
    required = set(query_words)
    # A Han character is about half of a word.
    length = len(query_words) + _MAX_INSERTED_WORDS * (2 if _HAN_RUN.search(query) else 1)
    starts = (start for start, word in enumerate(words) if word in required)
    return any(required.issubset(words[start : start + length]) for start in starts)


def _split_units(text: str) -> list[str]:
    return re.findall(rf"[{HAN}]|[^\s{HAN}]+", to_name_key(text))
