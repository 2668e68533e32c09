"""Chinese."""

import rjieba

from attento.nlp.en.language import EnglishMorphology
from attento.nlp.language import Language, Lexicon
from attento.nlp.normalization import HAN_CHARACTER
from attento.nlp.zh import blocklist, cue_words, function_words, site_words
from attento.nlp.zh.concept_rules import ChineseConceptRules
from attento.nlp.zh.entity_rules import ChineseEntityRules
from attento.nlp.zh.event_rules import ChineseEventRules


class Chinese(Language):
    """Chinese text often contains English names, which keep their English inflection."""

    code = "zh"
    spacy_pipeline = "zh_core_web_sm"
    has_spaces = False
    morphology = EnglishMorphology()
    concept_rules = ChineseConceptRules()
    entity_rules = ChineseEntityRules()
    event_rules = ChineseEventRules()
    lexicon = Lexicon(
        stop_words=function_words.STOP_WORDS,
        concept_patterns=cue_words.CONCEPT_PATTERNS,
        intent_words=cue_words.INTENT_WORDS,
        vague_nouns=cue_words.VAGUE_NOUNS,
        sentence_cue_words=cue_words.SENTENCE_CUE_WORDS,
        site_suffixes=site_words.SITE_ENDINGS,
        blocklist_patterns=(blocklist.BLOCKLIST_PATTERN,),
        allowlist_patterns=(blocklist.ALLOWLIST_PATTERN,),
    )

    def matches_text(self, text: str) -> bool:
        return not text.isascii() and bool(HAN_CHARACTER.search(text))

    def segment_text(self, text: str) -> list[str]:
        return list(rjieba.cut(text))

    def tag_words(self, text: str) -> list[tuple[str, str]]:
        return list(rjieba.tag(text))
