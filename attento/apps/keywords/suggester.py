"""Keyword suggestion. The index generates candidates; Neo4j has the current nodes and their names."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from attento.apps.keywords.index import KeywordIndex, compute_keyword_key
from attento.apps.keywords.obviousness import is_obvious
from attento.apps.keywords.ranking import KeywordRanker
from attento.config.keywords import KeywordConfig
from attento.cypher.queries.reader import Reader
from attento.cypher.queries.removed_phrases import list_removed_phrases
from attento.errors import AttentoError
from attento.nlp.terms import Tokens, extract_content_terms, tokenize
from attento.numeric.arrays import select_top_k
from attento.ontology.records import Kind
from attento.runtime.preemption import iterate_preemptibly

_MAX_CANDIDATE_COUNT = 2_000
_BATCH_MARGIN = 40


@dataclass(frozen=True, slots=True)
class Keyword:
    text: str
    score: float
    non_obvious: bool
    """It contains neither the seed nor a variant of it."""


class KeywordCandidate(NamedTuple):
    row: int
    score: float


class KeywordSuggester:
    def __init__(self, index: KeywordIndex, config: KeywordConfig) -> None:
        self.index, self.ranker, self._config = index, KeywordRanker(index, config), config

    def suggest_keywords(self, reader: Reader, seed: str, count: int) -> list[Keyword]:
        if len(seed) > (limit := self._config.max_seed_characters):
            raise AttentoError(f"A seed may have at most {limit} characters: pass one keyword.")
        words, row = self.ranker.parse_seed(seed)
        if not words or not count:
            return []
        candidates = self.rank_candidates(
            words, self._find_renamed_seed(reader, seed) if row is None else row
        )
        keywords: list[Keyword] = []
        seen_keys = {compute_keyword_key(words)}
        for text, score in self._apply_corrections(reader, candidates, count + _BATCH_MARGIN):
            if (key := compute_keyword_key(phrase := tokenize(text))) not in seen_keys:
                seen_keys.add(key)
                keywords.append(Keyword(text, score, not is_obvious(phrase, words)))
                if len(keywords) == count:
                    break
        return keywords

    def rank_candidates(self, words: Tokens, seed_row: int | None) -> list[KeywordCandidate]:
        """Rank by the index alone, discounting each further keyword that is obvious or repeats an item."""
        config, relevance = self._config, self.ranker.compute_relevance(words, seed_row)
        candidates, obvious_count, item_counts = [], 0, Counter[str]()
        for row in iterate_preemptibly(select_top_k(relevance.round(6), _MAX_CANDIDATE_COUNT).tolist()):
            phrase, item_id = tokenize(self.index.texts[row]), self.index.item_ids[row]
            discount = config.repeated_item_discount ** item_counts[item_id]
            if is_obvious(phrase, words) or is_obvious(words, phrase):
                obvious_count += 1
                discount *= config.obvious_discount**obvious_count
            elif item_id:
                item_counts[item_id] += 1
            if (score := round(float(relevance[row] * discount), 3)) >= config.min_score:
                candidates.append(KeywordCandidate(row, score))
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def _find_renamed_seed(self, reader: Reader, seed: str) -> int | None:
        """Return the row of the node that a curator has renamed to `seed` since the build."""
        rows = self.index.seed_rows
        nodes = (reader.find_by_name([seed], kind, exact=True)[0] for kind in (Kind.CONCEPT, Kind.ENTITY))
        return next((rows[node.id] for node in nodes if node and node.id in rows), None)

    def _apply_corrections(
        self, reader: Reader, candidates: list[KeywordCandidate], batch_size: int
    ) -> Iterator[tuple[str, float]]:
        """Yield current node names, and the queries that have neither a removed item nor a removed name."""
        index, phrases = self.index, list_removed_phrases(reader.run_statement) if candidates else []
        removed = [terms for phrase in phrases if (terms := extract_content_terms(tokenize(phrase)))]
        for start in range(0, len(candidates), batch_size):
            batch = candidates[start : start + batch_size]
            ids = [index.node_ids[row] or index.item_ids[row] for row, _ in batch]
            for (row, score), id_, node in zip(batch, ids, reader.get_nodes(ids), strict=True):
                text = index.texts[row]
                if node and index.node_ids[row]:
                    yield node.name, score
                elif (node or not id_) and not any(
                    map(extract_content_terms(tokenize(text)).issuperset, removed)
                ):
                    yield text, score
