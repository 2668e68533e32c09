"""Language-specific rules for concept phrases and document titles."""

import re
from collections.abc import Container
from functools import cache
from typing import NamedTuple

from attento.nlp.languages import LANGUAGES, LEXICON
from attento.nlp.terms import Tokens


class ConceptLexicon(NamedTuple):
    """The word lists that only concept mining reads. `nlp/en/` and `nlp/zh/` describe each."""

    head_links: frozenset[Tokens] = frozenset()
    topic_links: frozenset[Tokens] = frozenset()
    page_title_prefixes: frozenset[Tokens] = frozenset()
    locality_suffixes: frozenset[Tokens] = frozenset()
    key_links: frozenset[str] = frozenset()
    name_links: frozenset[str] = frozenset()
    filter_links: frozenset[str] = frozenset()
    similarity_links: frozenset[str] = frozenset()
    accessory_links: frozenset[str] = frozenset()
    exclusion_links: frozenset[str] = frozenset()
    title_links: frozenset[str] = frozenset()
    postmodifiers: frozenset[str] = frozenset()
    definite_articles: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    ambiguous_intent_words: frozenset[str] = frozenset()
    non_concept_words: frozenset[str] = frozenset()
    non_head_words: frozenset[str] = frozenset()
    list_words: frozenset[str] = frozenset()
    page_nouns: frozenset[str] = frozenset()
    dependent_nouns: frozenset[str] = frozenset()
    installment_words: frozenset[str] = frozenset()
    franchise_words: frozenset[str] = frozenset()
    edition_patterns: frozenset[str] = frozenset()
    bundle_patterns: frozenset[str] = frozenset()
    sequel_patterns: frozenset[str] = frozenset()
    companion_patterns: frozenset[str] = frozenset()
    conjunction_patterns: frozenset[str] = frozenset()


class ConceptRules:
    """By default, a query that matches one of `Lexicon.concept_patterns` names a group."""

    lexicon = ConceptLexicon()
    has_plural_groups = False
    """Whether the name of a group must have a plural head noun."""
    has_unordered_titles = False
    """Whether the head noun of a product title may be at any position, for `find_title_heads` to find."""

    def is_sentence_title(self, title: str, tokens: Tokens) -> bool:
        lowercase_count = sum(word.islower() and len(word) > 4 for word in title.split())
        if "?" in title or (title[0].isupper() and lowercase_count >= 2 and title.endswith(".")):
            return True
        # A title with a measure, the only token that contains a space, describes a product.
        return not LEXICON.sentence_cue_words.isdisjoint(tokens) and " " not in "".join(tokens)

    def is_name_title(self, title: str, tokens: Tokens) -> bool:
        return not self.lexicon.definite_articles.isdisjoint(tokens) or ": " in title or len(tokens) == 1

    def is_group_noun(self, word: str) -> bool:
        return word.isalpha()

    def is_known_word(self, word: str) -> bool:
        return True

    def is_media_modifier(self, word: str, title_vocabulary: Container[str]) -> bool:
        return word.isalpha()

    def is_mostly_verb(self, noun: str) -> bool:
        return False

    def is_derived_form(self, word: str, stem: str) -> bool:
        return False

    def split_product_word(self, word: str) -> list[str]:
        return [word]

    def find_title_heads(self, title: Tokens, known_heads: Container[str]) -> Tokens:
        return ()


@cache
def get_concept_lexicon() -> ConceptLexicon:
    """Return the union over all languages, since one text may mix them."""
    lexicons = [language.concept_rules.lexicon for language in LANGUAGES]
    return ConceptLexicon._make(frozenset().union(*values) for values in zip(*lexicons, strict=True))


@cache
def compile_patterns(patterns: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(sorted(patterns)) or "(?!)")
