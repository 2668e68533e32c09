"""Chinese rules for concept phrases and document titles."""

from collections.abc import Container
from itertools import pairwise

import rjieba

from attento.nlp.normalization import HAN_CHARACTER
from attento.nlp.rules.concepts import ConceptLexicon, ConceptRules
from attento.nlp.terms import Tokens
from attento.nlp.zh import cue_words
from attento.nlp.zh.function_words import QUESTION_WORDS


class ChineseConceptRules(ConceptRules):
    has_unordered_titles = True
    lexicon = ConceptLexicon(
        postmodifiers=cue_words.AFTERWORDS,
        particles=frozenset({"的"}),
        non_concept_words=QUESTION_WORDS | {"被", "了"},
        list_words=frozenset({"哪些"}),
        page_nouns=cue_words.PAGE_NOUNS,
        edition_patterns=frozenset({rf"[ :：(（]*(?:{'|'.join(cue_words.EDITION_ENDINGS)})[)）]?$"}),
        sequel_patterns=frozenset({r"(?<=[^\x00-\x7f])(?:[2-9]|第.[部季集])(?=$|[:：])"}),
        conjunction_patterns=frozenset({"[、和与]"}),
    )

    def is_sentence_title(self, title: str, tokens: Tokens) -> bool:
        if not cue_words.SENTENCE_CUE_WORDS.isdisjoint(tokens) or any(mark in title for mark in "？！。?!"):
            return True
        return 4 * sum(tag == "v" for _, tag in rjieba.tag(title)) > len(tokens)

    def is_name_title(self, title: str, tokens: Tokens) -> bool:
        return len(tokens) <= 2 or any(character in title for character in "：:之")

    def is_group_noun(self, word: str) -> bool:
        """Accept common nouns, and no name of a person, location or organization."""
        return bool(HAN_CHARACTER.search(word)) and rjieba.tag(word)[-1][1] in ("n", "nz", "vn", "l")

    def is_media_modifier(self, word: str, title_vocabulary: Container[str]) -> bool:
        return len(word) > 1

    def split_product_word(self, word: str) -> list[str]:
        """Use the dictionary only: product titles have no grammar, so the HMM's new words are wrong."""
        return list(rjieba.cut(word, False))

    def find_title_heads(self, title: Tokens, known_heads: Container[str]) -> Tokens:
        """Return the nouns of `title`. 手机 is no head in 手机壳, or after 适用."""
        heads: list[str] = []
        for word, next_word in pairwise((*title, "")):
            if word in cue_words.FITTING_WORDS and heads:
                break
            if next_word in cue_words.ACCESSORY_NOUNS or (len(next_word) == 1 and next_word in known_heads):
                continue
            if word not in cue_words.AFTERWORDS and (word in known_heads or self.is_group_noun(word)):
                heads.append(word)
        return tuple(heads)
