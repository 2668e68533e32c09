"""Classification of each query cluster: a concept, a catalog item, or neither."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import add

from attento.config.concepts import ConceptConfig
from attento.miners.cluster import Cluster
from attento.miners.concepts.alignment import align_query
from attento.miners.random_walk import RandomWalker
from attento.nlp.patterns import bootstrap_patterns, match_patterns
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import Tokens, extract_content_terms, extract_numbers, tokenize
from attento.sources.catalog.index import Catalog
from attento.sources.concepts import ConceptCandidate, QueryRelation
from attento.sources.validator import ConceptValidator

PhraseMiner = Callable[[Sequence[Cluster]], Sequence[str]]
"""A learned miner, which returns the concept phrase of each cluster, or an empty string."""


@dataclass(frozen=True)
class QueryClassifications:
    candidates: list[ConceptCandidate] = field(default_factory=list)
    franchise_candidates: list[ConceptCandidate] = field(default_factory=list)
    non_concept_page_query_ids: list[int] = field(default_factory=list)
    """Queries that led to pages and are no concept: an event, an entity that pages mention, or nothing."""
    unmatched_query_ids: list[int] = field(default_factory=list)
    """Queries that led to a catalog and match no item or concept."""

    def __add__(self, other: "QueryClassifications") -> "QueryClassifications":
        return QueryClassifications(*map(add, vars(self).values(), vars(other).values()))


class QueryClassifier:
    """Miners generate phrases in a fixed order, and the first that the query's validator accepts is used."""

    def __init__(
        self,
        catalog: Catalog,
        validators: Sequence[ConceptValidator],
        navigational_queries: Collection[int],
        phrase_miner: PhraseMiner | None,
        config: ConceptConfig,
    ) -> None:
        """Each query belongs to one of `validators`, of which the first has the default profile."""
        self._catalog, self._graph, self._validators = catalog, catalog.graph, validators
        self._navigational_queries, self._phrase_miner = navigational_queries, phrase_miner
        self._validator_by_query = [validators[0]] * len(catalog.graph.queries)
        for validator in validators[1:]:
            for query in validator.query_ids:
                self._validator_by_query[query] = validator
        self._walker = RandomWalker(catalog.graph, config)
        self._patterns = bootstrap_patterns(self._graph.query_tokens, config, validators[0].is_concept_phrase)

    def classify_queries(self, queries: Iterable[int]) -> QueryClassifications:
        results, remaining, validators = QueryClassifications(), [], self._validator_by_query
        for query in queries:
            if candidate := self._match_franchise(query):
                results.franchise_candidates.append(candidate)
            elif query in self._navigational_queries:
                continue
            # In a catalog, the literal query resolves most cases, so the learned miner sees only the rest.
            elif validators[query].profile.is_catalog and (
                candidate := self._select_phrase(query, self._generate_literal_phrases(query), [])
            ):
                results.candidates.append(candidate)
            else:
                remaining.append(query)

        eligible = [query for query in remaining if validators[query].can_have_concept(query)]
        candidates = self._mine_clusters(eligible)
        for query in remaining:
            if candidate := candidates.get(query):
                results.candidates.append(candidate)
            elif validators[query].profile.is_catalog:
                results.unmatched_query_ids.append(query)
            else:
                results.non_concept_page_query_ids.append(query)
        return results

    def _mine_clusters(self, queries: list[int]) -> dict[int, ConceptCandidate | None]:
        walks, predictions = self._walker.walk_from_queries(queries), {}
        if self._phrase_miner:
            validators = self._validator_by_query
            selected = [
                walk for walk in walks if validators[walk.start].should_run_model(walk.start, walk.documents)
            ]
            phrases = self._phrase_miner(list(map(self._walker.build_cluster, selected)))
            predictions = dict(zip((walk.start for walk in selected), map(tokenize, phrases), strict=True))
        candidates = {}
        for query, _, documents in walks:
            titles = [title for document in documents if (title := self._graph.title_tokens[document])]
            generated = self._generate_phrases(query, predictions.get(query, ()), titles)
            candidates[query] = self._select_phrase(query, generated, titles)
        return candidates

    def _match_franchise(self, query: int) -> ConceptCandidate | None:
        if not (franchise := self._validator_by_query[query].find_franchise(query)):
            return None
        words = self._catalog.normalize_compounds(self._catalog.get_corrected_tokens(query))
        is_spelling = extract_content_terms(words) == extract_content_terms(franchise.phrase)
        relation = QueryRelation.SPELLING if is_spelling else QueryRelation.ALIAS
        return ConceptCandidate(query, franchise.phrase, franchise.profile, relation)

    def _generate_literal_phrases(self, query: int) -> Iterator[Tokens]:
        if not self._validator_by_query[query].profile.has_descriptive_titles:
            yield match_patterns(self._graph.query_tokens[query])
        yield self._graph.query_tokens[query]

    def _generate_phrases(self, query: int, prediction: Tokens, titles: list[Tokens]) -> Iterator[Tokens]:
        words, validator = self._graph.query_tokens[query], self._validator_by_query[query]
        yield match_patterns(prediction) or prediction
        if not validator.profile.is_catalog:
            yield from self._generate_literal_phrases(query)
        yield (phrase := match_patterns(words, self._patterns))
        yield align_query(phrase or words, titles)
        yield from validator.generate_candidates(query)

    def _select_phrase(
        self, query: int, phrases: Iterable[Tokens], titles: list[Tokens]
    ) -> ConceptCandidate | None:
        validator = self._validator_by_query[query]
        rejected: set[Tokens] = {()}
        for phrase in phrases:
            if phrase not in rejected and (name := validator.validate_phrase(phrase, query, titles)):
                relation = self._classify_relation(self._graph.query_tokens[query], name)
                return ConceptCandidate(query, name, validator.profile, relation)
            rejected.add(phrase)
        return None

    def _classify_relation(self, query: Tokens, phrase: Tokens) -> QueryRelation:
        terms = extract_content_terms(phrase)
        vocabulary = terms | {term.split()[0] for term in terms}

        def extract_terms(words: Tokens) -> frozenset[str]:
            corrected = correct_spelling(words, vocabulary)
            return extract_content_terms(self._catalog.normalize_compounds(corrected))

        def replace_synonym(word: str) -> str:
            synonyms = (validator.find_synonym(word, terms) for validator in reversed(self._validators))
            return next(filter(None, synonyms), word)

        query_terms = extract_terms(query)
        if extract_numbers(query) != extract_numbers(phrase) and not query_terms <= vocabulary:
            return QueryRelation.NARROWER
        if query_terms == terms:
            return QueryRelation.SPELLING
        words = tuple(map(replace_synonym, match_patterns(query) or query))
        return QueryRelation.ALIAS if extract_terms(words) <= vocabulary else QueryRelation.NARROWER
