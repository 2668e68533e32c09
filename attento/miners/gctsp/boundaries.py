"""Masks of the tokens at which a phrase may not start or end, whatever its score."""

import numpy as np

from attento.miners.gctsp.batch import Batch, Mask
from attento.miners.gctsp.settings import Script
from attento.miners.gctsp.tokens import ENGLISH
from attento.nlp.annotation import Annotation
from attento.nlp.word_lists import parse_word_set

_LEXICON = ENGLISH.lexicon
_NEVER_FIRST = _LEXICON.prepositions | _LEXICON.conjunctions | _LEXICON.auxiliaries | {"as", "that"}
_NEVER_LAST = (_LEXICON.stop_words | {"will", "may", "'s", "’s"}) - parse_word_set("it him them me you i")
_PREMODIFIERS = parse_word_set("amod aux auxpass compound det neg nmod nsubj nsubjpass nummod poss quantmod")
_REQUIRED_AFTER = parse_word_set("dobj pobj xcomp")
_REQUIRED_BEFORE = parse_word_set("nsubj nsubjpass aux auxpass neg")
_NAME_TYPES = ("PERSON", "GPE")


def find_invalid_boundaries(batch: Batch) -> tuple[Mask, Mask]:
    """Return masks of the tokens that cannot start a phrase and cannot end one. Only English has rules."""
    if batch.settings.script is not Script.EN:
        return ~batch.is_content, ~batch.is_content
    left, right = batch.left, batch.right
    is_word, is_number, is_unit, is_link, never_first, never_last = batch.map_tokens(_classify_token).T
    unspaced = batch.map_tokens(lambda token: not token[0].isspace()) & (batch.start_distances > 1)
    # The second half of "e-mail", "don't" or "$5", and the "watt" of "60 watt".
    attached = unspaced & (is_link | is_link[left]) & (is_word | is_word[right] | is_word[left])
    attached &= batch.is_content
    invalid_start = attached | (is_unit & is_number[left]) | never_first | ~(is_word | is_link)
    return invalid_start, attached[right] | never_last | ~is_word


def _classify_token(token: str) -> tuple[bool, ...]:
    word = token.strip().lower()
    is_unit = word in _LEXICON.units or word == "x"
    is_link = word in ("-", "/", "&", "$") or (word[:1] in "'’" and len(word) > 1)
    return word[:1].isalnum(), word[:1].isdigit(), is_unit, is_link, word in _NEVER_FIRST, word in _NEVER_LAST


def find_unlikely_boundaries(batch: Batch) -> tuple[Mask, Mask]:
    """Return such masks from the parse. Headlines are often misparsed, so these are only penalized."""
    if not batch.parses:
        return ~batch.is_content, ~batch.is_content
    constraints = np.concatenate([_find_constraints(parse) for parse in batch.parses])
    needs_left, needs_right, in_name = constraints[batch.parse_alignment[0]].T & batch.is_content
    return needs_left | (in_name & in_name[batch.left]), needs_right | (in_name & in_name[batch.right])


def _find_constraints(parse: Annotation) -> Mask:
    """Return a row per word: it requires an earlier word, it requires a later word, it is in a name."""
    constraints = np.zeros((len(parse.words), 3), dtype=np.bool_)
    for word, (head, dependency) in enumerate(zip(parse.heads, parse.dependencies, strict=True)):
        constraints[head, 0] |= word < head and dependency in _REQUIRED_BEFORE
        constraints[head, 1] |= word > head and dependency in _REQUIRED_AFTER
        constraints[word, 1] |= word < head and dependency in _PREMODIFIERS
    constraints[:, 2] = [entity_type in _NAME_TYPES for entity_type in parse.entity_types]
    return constraints
