"""English rules for concept phrases and document titles."""

from collections.abc import Container

from attento.nlp.en import cue_words
from attento.nlp.en.frequencies import get_zipf_frequency
from attento.nlp.en.function_words import QUESTION_WORDS
from attento.nlp.en.inflection import is_countable, pluralize
from attento.nlp.rules.concepts import ConceptLexicon, ConceptRules
from attento.nlp.word_lists import parse_word_set

_MIN_ZIPF_FREQUENCY = 2.0
_TOPIC_LINKS = ("about", "based on", "set in", "with", "starring", "for", "by")
_QUALIFIER = "|".join(cue_words.EDITION_QUALIFIERS).replace("collectors", "collector['’]?s")
_EDITION = (
    rf"(?i:[ :,(\[–-]+(?:(?:the |\d+th )?(?:(?:{_QUALIFIER}) )+|(?!\d{{1,3}} )\S+ )"
    rf"(?:{'|'.join(sorted(cue_words.EDITION_NOUNS))})\b[)\]]?(?: [-–] .*|(?: \S+){{0,2}})$)"
)
_INSTALLMENT = "|".join(sorted(cue_words.INSTALLMENT_WORDS))
_SEQUEL = rf"[:,]? (?:(?i:{_INSTALLMENT})\.? \w+|[2-9]|I[IVX]I?|VI{{0,3}}|XI+)(?=$|:| [-–])"


class EnglishConceptRules(ConceptRules):
    has_plural_groups = True
    lexicon = ConceptLexicon(
        head_links=frozenset(tuple(link.split()) for link in cue_words.HEAD_LINKS),
        topic_links=frozenset(tuple(link.split()) for link in _TOPIC_LINKS),
        page_title_prefixes=frozenset({("how", "to")}),
        locality_suffixes=frozenset({("near", "me")}),
        key_links=parse_word_set("without for by"),  # Stop words that distinguish concepts.
        name_links=parse_word_set("of in from"),  # Frequent in proper names.
        filter_links=parse_word_set("on in"),  # "movies about spies on netflix"
        similarity_links=parse_word_set("like"),
        accessory_links=parse_word_set("with for"),
        exclusion_links=parse_word_set("without"),
        title_links=cue_words.TITLE_TAILS | {"w/"},
        definite_articles=parse_word_set("the"),
        ambiguous_intent_words=cue_words.AMBIGUOUS_INTENT,
        non_concept_words=QUESTION_WORDS | {"vs", "near", "like", "all"},
        non_head_words=parse_word_set("only"),
        page_nouns=cue_words.PAGE_NOUNS,
        dependent_nouns=cue_words.DEPENDENT_NOUNS,
        installment_words=cue_words.INSTALLMENT_WORDS,
        franchise_words=cue_words.FRANCHISE_WORDS | {"all"},
        edition_patterns=frozenset({_EDITION}),
        bundle_patterns=frozenset({r" with \S+.*$"}),
        sequel_patterns=frozenset({_SEQUEL}),
        companion_patterns=frozenset({" (?:and|&) the "}),
        conjunction_patterns=frozenset({" and | & |[,/]"}),
    )

    def is_group_noun(self, word: str) -> bool:
        return word.isalpha() and is_countable(word)

    def is_known_word(self, word: str) -> bool:
        return not (word.isascii() and word.isalpha()) or get_zipf_frequency(word) >= _MIN_ZIPF_FREQUENCY

    def is_media_modifier(self, word: str, title_vocabulary: Container[str]) -> bool:
        if word.isalpha():
            return get_zipf_frequency(word) >= _MIN_ZIPF_FREQUENCY or word in title_vocabulary
        return word[:-1].isdigit() and word.endswith("0s")  # A decade.

    def is_mostly_verb(self, noun: str) -> bool:
        """As for "resign" and "visit", the past tense is more frequent than the form in -s."""
        return get_zipf_frequency(noun.removesuffix("e") + "ed") > get_zipf_frequency(pluralize(noun))

    def is_derived_form(self, word: str, stem: str) -> bool:
        has_suffix = word.endswith(("ed", "en", "ing", "al", "ic")) and len(word) - len(stem) <= 4
        return has_suffix and word.startswith(stem.removesuffix("e"))
