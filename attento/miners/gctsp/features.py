"""The input features of each token.

To the paper's five (entity type, part of speech, stop word, length, order of first occurrence) these add the
token's position in its text, its overlap and its neighbors' with the other texts, and lexical hashes.
"""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from attento.miners.gctsp.batch import SOS, Batch, Integers, Mask
from attento.miners.gctsp.settings import Script
from attento.miners.gctsp.tokens import ENGLISH, STOP_WORDS, to_node_key

CATEGORICAL_ROWS = 1536
HASH_COLUMNS = 5
PARSER_VECTOR_SIZE = 96
_TAG_ROWS = 127

Categorical = tuple[Integers | Mask, int]  # A small integer per token, and the number of distinct values.


class Features(NamedTuple):
    """One row per token."""

    categorical_ids: Integers  # Rows of one embedding table, which are summed.
    word_hashes: Integers  # 31-bit hashes of the token, its two bigrams, and its word or affixes.
    parser_vectors: NDArray[np.float16] | None


def extract_features(batch: Batch) -> Features:
    is_english, left, right = batch.settings.script is Script.EN, batch.left, batch.right
    lexical = batch.map_tokens(lambda token: _extract_lexical_features(token, is_english))
    token, prefix, suffix, shape, length, is_stop_word, has_space, frequency, noun_class = lexical.T
    left_bigram, right_bigram = _combine_hashes(token[left], token), _combine_hashes(token, token[right])
    trigram = _combine_hashes(left_bigram, token[right])

    columns: list[Categorical] = [(shape, 9), (length, 12), (is_stop_word, 2), (frequency, 9)]
    columns += [(noun_class, 4), (2 * has_space + has_space[right], 4), *_extract_position_features(batch)]
    context = prefix if is_english else _combine_hashes(trigram[left], trigram[right])
    columns += _extract_overlap_features(batch, token, [left_bigram, right_bigram, trigram, context])

    hashes = [token, left_bigram + 1, right_bigram, prefix, suffix]
    if batch.settings.script is Script.ZH:
        word, tag, position = _extract_chinese_features(batch)
        hashes[3:] = [_combine_hashes(word, position), _combine_hashes(tag, position)]
        columns += [(tag % _TAG_ROWS, _TAG_ROWS), (position, 6)]
    parser_columns, vectors = _extract_parser_features(batch) if batch.settings.use_parser else ([], None)
    columns += parser_columns

    sizes = np.array([size for _, size in columns])
    values = np.minimum(np.stack([values for values, _ in columns], axis=1), sizes - 1)
    word_hashes = _combine_hashes(np.stack(hashes, axis=1), np.arange(HASH_COLUMNS)) >> 1
    return Features(values + np.cumsum(sizes) - sizes, word_hashes, vectors)


@lru_cache(maxsize=2**16)
def _hash_text(text: str) -> int:
    return crc32(text.encode())


def _combine_hashes(first: Integers, second: Integers) -> Integers:
    return ((first * 0x1F3D5B79 + second) * 0x2545F4914F6CDD1D >> 24) & 0xFFFFFFFF


@lru_cache(maxsize=2**16)
def _extract_lexical_features(token: str, is_english: bool) -> tuple[int, ...]:
    word, morphology = token.strip(), ENGLISH.morphology
    lower = word.lower()
    hashes = map(_hash_text, (to_node_key(token) or token, lower[:4], lower[-3:]))
    shapes = (word.isdigit(), word.islower(), word.istitle(), word.isupper(), word.isalpha(), word.isalnum())
    shape = shapes.index(True) if any(shapes) else 6 if word else 7 + (token == SOS)
    frequency = int(1.3 * morphology.get_zipf_frequency(lower)) if is_english else 0
    is_inflectable = is_english and lower.isalpha()
    noun_class = 2 * morphology.is_plural(lower) + morphology.is_countable(lower) if is_inflectable else 0
    return *hashes, shape, len(word), lower in STOP_WORDS, token[0].isspace(), frequency, noun_class


def _extract_position_features(batch: Batch) -> list[Categorical]:
    query_counts = batch.query_counts[batch.cluster_ids]
    return [
        (batch.start_distances, 20),
        (batch.end_distances, 16),
        (batch.text_lengths[batch.text_ids] // 2, 20),
        (np.where(batch.in_query, np.minimum(batch.text_ranks, 2), 3 + batch.text_ranks - query_counts), 8),
        (batch.node_ids - batch.node_ids[batch.cluster_starts][batch.cluster_ids], 24),
        (batch.title_counts[batch.cluster_ids], 6),
        (query_counts, 4),
    ]


class _Occurrences:
    """For each token, the occurrences of its entry of `values` in its cluster."""

    def __init__(self, batch: Batch, values: Integers) -> None:
        keys = batch.cluster_ids << 32 | values
        order = np.argsort(keys, kind="stable")
        starts_group = np.diff(keys[order], prepend=-1) != 0
        groups = np.empty_like(order)
        groups[order] = np.cumsum(starts_group) - 1
        self.is_repeat = np.empty(len(order), dtype=np.bool_)  # Within one text.
        self.is_repeat[order] = ~starts_group & (np.diff(batch.text_ids[order], prepend=-1) == 0)
        self.first_indices = order[starts_group][groups]
        self.in_seed = batch.text_ranks[self.first_indices] == 0
        self.query_counts = _count_by_group(groups, ~self.is_repeat & batch.in_query)[groups]
        self.title_counts = _count_by_group(groups, ~self.is_repeat & ~batch.in_query)[groups]
        self.total_counts = np.bincount(groups)[groups]


def _count_by_group(groups: Integers, mask: Mask) -> Integers:
    return np.bincount(groups, mask).astype(np.int64)


def _extract_overlap_features(batch: Batch, token: Integers, ngrams: list[Integers]) -> list[Categorical]:
    cluster_titles = np.maximum(batch.title_counts, 1)[batch.cluster_ids]
    unigram = _Occurrences(batch, token)
    columns: list[Categorical] = []
    for ngram in (unigram, *(_Occurrences(batch, hashes) for hashes in ngrams)):
        # 0 to 3: in none of the titles, up to half, more than half, or all.
        titles = ngram.title_counts
        coverage = (titles > 0).astype(np.int64) + (2 * titles > cluster_titles) + (titles == cluster_titles)
        packed = ((coverage * 2 + ngram.in_seed) * 2 + batch.in_query) * 2 + (ngram.query_counts > 1)
        columns += [(packed, 32), (2 * ngram.total_counts + ngram.is_repeat, 16)]

    token_counts, seeds = batch.text_lengths - 2, batch.seed_by_text
    seed_overlap = _count_by_group(batch.text_ids, batch.is_content & unigram.in_seed & ~unigram.is_repeat)
    title_overlap = _count_by_group(batch.text_ids, batch.is_content & (unigram.title_counts > 0))
    return [
        *columns,
        (batch.start_distances[unigram.first_indices] * unigram.in_seed, 12),
        (batch.end_distances[unigram.first_indices] * unigram.in_seed, 12),
        ((token_counts[seeds] - seed_overlap)[batch.text_ids], 10),
        ((6 * seed_overlap // token_counts)[batch.text_ids], 7),
        ((token_counts - title_overlap)[seeds][batch.text_ids], 8),
    ]


def _extract_chinese_features(batch: Batch) -> tuple[Integers, Integers, Integers]:
    """Return, for each character, its word's hash, its tag's hash and its position in the word."""
    words, tags = zip(*batch.chinese_words, strict=True)
    word_ids, offsets = batch.align_words(words)
    lengths = np.fromiter(map(len, words), np.int64)[word_ids]
    position = np.select([lengths == 1, offsets == 0, offsets == lengths - 1], [1, 2 + (lengths > 2), 4], 5)
    hashes = np.fromiter(map(_hash_text, words + tags), np.int64).reshape(2, -1)[:, word_ids]
    return hashes[0] * batch.is_content, hashes[1] * batch.is_content, position * batch.is_content


def _extract_parser_features(batch: Batch) -> tuple[list[Categorical], NDArray[np.float16]]:
    parses, (word_ids, offsets) = batch.parses, batch.parse_alignment
    word_columns = (
        ([_hash_text(tag) % 251 for parse in parses for tag in parse.tags], 251),
        ([_hash_text(name) % _TAG_ROWS for parse in parses for name in parse.entity_types], _TAG_ROWS),
        ([_hash_text(parse.tags[head]) % 251 for parse in parses for head in parse.heads], 251),
        ([dependency for parse in parses for dependency in parse.dependency_ids], 48),
        ([parse.dependency_ids[head] for parse in parses for head in parse.heads], 48),
    )
    columns = [(np.array(values)[word_ids] * batch.is_content, size) for values, size in word_columns]
    vectors = np.concatenate([parse.vectors for parse in parses])[word_ids] * batch.is_content[:, None]
    return [*columns, ((offsets > 0) & batch.is_content, 2)], vectors
