"""The four-class head: a token is part of a trigger, an entity, a location, or none of them."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from torch import Tensor

from attento.miners.gctsp.batch import Batch, Mask
from attento.miners.gctsp.labels import ROLES, Elements
from attento.miners.gctsp.settings import Script
from attento.miners.gctsp.tokens import ENGLISH, STOP_WORDS, is_word

ELEMENT_START = len(ROLES) + 1  # The score column after the four classes: an element starts at this token.
_NON_ELEMENT_WORDS = STOP_WORDS - ENGLISH.lexicon.pronouns


def decode_roles(batch: Batch, scores: Tensor) -> Iterator[Elements]:
    # The probabilities of a word's tokens are summed, so that no element splits a word.
    word_starts = _find_word_starts(batch)
    probabilities = scores[:, :ELEMENT_START].double().softmax(1).numpy()
    word_roles = np.add.reduceat(probabilities, np.flatnonzero(word_starts)).argmax(1)
    roles = word_roles[np.cumsum(word_starts) - 1] * batch.is_content
    starts = ((scores[:, ELEMENT_START] > 0).numpy() & word_starts) | (np.diff(roles, prepend=0) != 0)

    elements: list[list[dict[str, None]]] = [[{} for _ in ROLES] for _ in batch.clusters]
    for _, group in groupby(np.flatnonzero(roles).tolist(), np.cumsum(starts).__getitem__):
        indices = list(group)
        tokens = [batch.tokens[index] for index in indices]
        if any(is_word(token) and token.strip() not in _NON_ELEMENT_WORDS for token in tokens):
            elements[batch.cluster_ids[indices[0]]][roles[indices[0]] - 1]["".join(tokens).strip()] = None
    return (tuple(map(tuple, names_by_role)) for names_by_role in elements)


def _find_word_starts(batch: Batch) -> Mask:
    if batch.settings.script is Script.ZH:
        _, offsets = batch.align_words([word for word, _ in batch.chinese_words])
        return np.asarray((offsets == 0) | ~batch.is_content | (batch.start_distances == 1))
    unspaced = batch.map_tokens(lambda token: not token[0].isspace())
    is_hyphen = batch.map_tokens(lambda token: token == "-") & unspaced[batch.right]
    return np.asarray(~(is_hyphen | is_hyphen[batch.left]) | (batch.start_distances <= 1))
