"""Concept extraction by pattern bootstrapping (GIANT 3.1): patterns find concepts, and concepts patterns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from attento.config.concepts import ConceptConfig
from attento.nlp.languages import LEXICON
from attento.nlp.terms import Tokens, tokenize

Pattern = tuple[Tokens, Tokens]
"""The prefix and the suffix of a concept phrase."""

_MAX_AFFIX_LENGTH = 4


@cache
def get_seed_patterns() -> frozenset[Pattern]:
    parts = (pattern.partition("*") for pattern in LEXICON.concept_patterns)
    return frozenset((tokenize(prefix), tokenize(suffix)) for prefix, _, suffix in parts)


def match_patterns(query: Tokens, patterns: frozenset[Pattern] | None = None) -> Tokens:
    """Strip `patterns` (default: the seeds) from `query` repeatedly. Return () if none matches."""
    if not (matches := _find_matches(query, get_seed_patterns() if patterns is None else patterns)):
        return ()
    phrase = min((phrase for _, phrase in matches), key=len)
    return match_patterns(phrase, patterns) or phrase


def bootstrap_patterns(
    queries: Iterable[Tokens], config: ConceptConfig, is_plausible: Callable[[Tokens], bool] = bool
) -> frozenset[Pattern]:
    """Extend the seeds with patterns that match several concepts and few other plausible phrases."""
    distinct = set(queries)
    patterns = get_seed_patterns()
    for _ in range(config.max_pattern_rounds):
        phrases = (match_patterns(query, patterns) for query in distinct)
        support = _count_patterns({phrase for phrase in phrases if phrase and is_plausible(phrase)}, distinct)
        candidates = frozenset(p for p, count in support.items() if count >= config.min_pattern_concepts)
        totals: Counter[Pattern] = Counter()
        for query in distinct if candidates else ():
            for pattern, phrase in _find_matches(query, candidates):
                totals[pattern] += is_plausible(phrase)
        learned = {p for p in candidates if support[p] >= config.min_pattern_precision * totals[p]}
        if learned <= patterns:
            break
        patterns |= learned
    return patterns


def _find_matches(query: Tokens, patterns: frozenset[Pattern]) -> list[tuple[Pattern, Tokens]]:
    anchor_words, suffixes_by_prefix = _index_patterns(patterns)
    if not query or (query[0] not in anchor_words and query[-1] not in anchor_words):
        return []
    return [
        ((query[:start], query[end:]), query[start:end])
        for start in range(min(_MAX_AFFIX_LENGTH + 1, len(query)))
        if (suffixes := suffixes_by_prefix.get(query[:start]))
        for end in _list_phrase_ends(query, start)
        if query[end:] in suffixes
    ]


def _list_phrase_ends(query: Tokens, start: int) -> range:
    return range(max(start + 1, len(query) - _MAX_AFFIX_LENGTH), len(query) + (start > 0))


@lru_cache(maxsize=8)
def _index_patterns(patterns: frozenset[Pattern]) -> tuple[set[str], dict[Tokens, set[Tokens]]]:
    """Return a word that each pattern requires at one end of a query, and the suffixes of each prefix."""
    suffixes_by_prefix: dict[Tokens, set[Tokens]] = defaultdict(set)
    for prefix, suffix in patterns:
        suffixes_by_prefix[prefix].add(suffix)
    return {prefix[0] if prefix else suffix[-1] for prefix, suffix in patterns}, suffixes_by_prefix


def _count_patterns(concepts: set[Tokens], queries: Iterable[Tokens]) -> Counter[Pattern]:
    """Count the queries in which each pattern surrounds one of `concepts`."""
    first_words = {concept[0] for concept in concepts}
    return Counter(
        (query[:start], query[end:])
        for query in queries
        for start, word in enumerate(query[: _MAX_AFFIX_LENGTH + 1])
        if word in first_words
        for end in _list_phrase_ends(query, start)
        if query[start:end] in concepts
    )
