"""English, the default language."""

from attento.nlp.en import blocklist, countries, cue_words, function_words, media_words, site_words
from attento.nlp.en.concept_rules import EnglishConceptRules
from attento.nlp.en.entity_rules import EnglishEntityRules
from attento.nlp.en.event_rules import EnglishEventRules
from attento.nlp.en.frequencies import get_zipf_frequency
from attento.nlp.en.given_names import GIVEN_NAMES
from attento.nlp.en.inflection import is_countable, pluralize, singularize
from attento.nlp.en.name_words import CALENDAR
from attento.nlp.en.units import UNITS
from attento.nlp.en.verbs import lemmatize_verb
from attento.nlp.language import Language, Lexicon, Morphology


class EnglishMorphology(Morphology):
    singularize = staticmethod(singularize)
    pluralize = staticmethod(pluralize)
    is_countable = staticmethod(is_countable)
    lemmatize_verb = staticmethod(lemmatize_verb)
    get_zipf_frequency = staticmethod(get_zipf_frequency)


class English(Language):
    code = "en"
    encoder = "all-MiniLM-L6-v2"
    spacy_pipeline = "en_core_web_sm"
    morphology = EnglishMorphology()
    concept_rules = EnglishConceptRules()
    entity_rules = EnglishEntityRules()
    event_rules = EnglishEventRules()
    lexicon = Lexicon(
        stop_words=function_words.STOP_WORDS,
        articles=function_words.ARTICLES,
        prepositions=function_words.PREPOSITIONS,
        conjunctions=function_words.CONJUNCTIONS,
        auxiliaries=function_words.AUXILIARIES,
        pronouns=function_words.PRONOUNS,
        units=UNITS,
        concept_patterns=cue_words.CONCEPT_PATTERNS,
        intent_words=cue_words.INTENT_WORDS,
        vague_nouns=cue_words.VAGUE_NOUNS,
        collective_nouns=cue_words.COLLECTIVE_NOUNS,
        negating_words=cue_words.NEGATING_WORDS,
        privative_modifiers=cue_words.PRIVATIVE_MODIFIERS,
        sentence_cue_words=cue_words.SENTENCE_CUE_WORDS,
        media_cue_words=media_words.MEDIA_CUE_WORDS,
        media_type_synonyms=media_words.MEDIA_TYPE_SYNONYMS,
        given_names=GIVEN_NAMES,
        calendar_words=CALENDAR,
        country_by_name=countries.COUNTRY_BY_NAME,
        country_by_demonym=countries.COUNTRY_BY_DEMONYM,
        site_words=site_words.SITE_WORDS,
        edition_words=site_words.EDITION_WORDS,
        blocklist_patterns=(blocklist.BLOCKLIST_PATTERN,),
        allowlist_patterns=(blocklist.ALLOWLIST_PATTERN,),
    )

    def matches_text(self, text: str) -> bool:
        return True
