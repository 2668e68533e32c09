"""The English `NameRecognizer`."""

import re
from collections.abc import Container, Sequence
from functools import cached_property

from attento.nlp.capitalization import has_informative_case
from attento.nlp.en.countries import COUNTRY_BY_DEMONYM, COUNTRY_BY_NAME
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.en.entities.prose import extract_prose_names
from attento.nlp.en.entities.queries import extract_list_items, extract_query_names
from attento.nlp.en.entities.variants import get_surname, merge_variants
from attento.nlp.en.entities.words import is_demonym, is_person_title
from attento.nlp.en.function_words import STOP_WORDS
from attento.nlp.name_matching import matches_capitalization
from attento.nlp.rules.entities import Name, NameRecognizer, Names, Query

_CONTEXT_LENGTH = 200
_NEXT_WORD = re.compile(r" ([A-Z][\w-]*)")
_PREVIOUS_WORD = re.compile(r"(?<=[\w,] )([A-Z][\w-]*) $")
_NON_NAME_STOP_WORDS = STOP_WORDS - {"of", "the", "and"}


class EnglishNameRecognizer(NameRecognizer):
    get_surname = staticmethod(get_surname)

    @cached_property
    def _stats(self) -> CaseStatistics:
        texts = (passage.text for passage in (*self.pages, *self.descriptions))
        return CaseStatistics(filter(has_informative_case, texts), self.config.max_lower_case_ratio)

    def extract_page_names(self, queries: Sequence[Query], titles: Sequence[str]) -> Names:
        names = extract_prose_names(self.pages, self._stats, self.config)
        query_names = extract_query_names(queries, titles, names, self._stats, self.config)
        return merge_variants(query_names | names, self.config.min_surname_ratio)

    def extract_description_names(self, documents: Container[int]) -> Names:
        passages = [passage for passage in self.descriptions if passage.document in documents]
        return extract_prose_names(passages, self._stats, self.config)

    def format_person_name(self, words: Sequence[str]) -> str:
        if not self._stats.is_person(words):
            return ""
        return re.sub(r"(?<=\bMc)[a-z]", lambda letter: letter.group().upper(), " ".join(words).title())

    def is_valid_media_name(self, key: str, names: Names) -> bool:
        is_variant = (key.endswith("s") and key[:-1] in names) or f"{key} jr" in names or f"{key} sr" in names
        return not is_variant and _NON_NAME_STOP_WORDS.isdisjoint(key.split())

    def is_common_word(self, text: str) -> bool:
        word = text.lower()
        return word.isascii() and " " not in word and (len(word) < 2 or self._stats.is_common(word))

    def is_mention(self, form: str, name: Name, text: str, start: int, end: int, is_prose: bool) -> bool:
        span = text[start:end]
        if span.upper() == span.lower():
            return True
        if not is_prose and text[max(start - _CONTEXT_LENGTH, 0) : end + _CONTEXT_LENGTH].islower():
            return not self.is_common_word(span)
        if not matches_capitalization(form, span):
            return False
        is_list_item = name.is_list_item and span in extract_list_items(text[:_CONTEXT_LENGTH])
        if " " in form or form.isupper() or is_list_item:
            return True
        if not is_prose or not start:
            return form in COUNTRY_BY_NAME or is_demonym(form) or not self.is_common_word(span)
        # "Jordan" in "Vernon Jordan" is part of a name that was too rare to extract.
        previous = _PREVIOUS_WORD.search(text, max(start - 30, 0), start)
        if form in COUNTRY_BY_DEMONYM:
            return not previous or previous[1] not in ("Latin", "South", "Native", "African", "Central")
        following = None if form in COUNTRY_BY_NAME else _NEXT_WORD.match(text, end)
        return all(
            is_person_title(word) or is_demonym(word) or word.isupper() or self._stats.is_common(word.lower())
            for word in (match[1] for match in (following, previous) if match)
        )
