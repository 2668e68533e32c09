"""Merging of synonymous phrases into one concept (GIANT 3.1, attention phrase normalization)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from rapidfuzz.distance import OSA

from attento.config.concepts import ConceptConfig
from attento.corpus.click_graph import ClickGraph
from attento.corpus.shared_phrases import SharedPhrases
from attento.nlp.languages import get_zipf_frequency
from attento.nlp.spelling import HIGH_ZIPF_FREQUENCY
from attento.nlp.terms import Tokens, extract_content_terms, has_digit
from attento.sources.concepts import Concept, ConceptCandidate, ConceptKey, QueryRelation

_MAX_VARIANTS = 50


def merge_candidates(
    candidates: Iterable[ConceptCandidate], graph: ClickGraph, config: ConceptConfig
) -> list[Concept]:
    """Create one concept for each key, then merge typos and synonyms into the more frequent form."""
    groups: dict[ConceptKey, list[ConceptCandidate]] = defaultdict(list)
    for candidate in candidates:
        groups[ConceptKey.from_phrase(candidate.phrase)].append(candidate)
    names = {key: _select_name(group, graph) for key, group in groups.items()}
    queries = {key: {match.query: match.relation for match in groups[key]} for key in sorted(groups)}
    clicked = {key: set(chain(*map(graph.get_clicked_documents, queries[key]))) for key in queries}
    ranked = sorted(queries, key=lambda key: -sum(graph.query_users[query] for query in queries[key]))
    shared_phrases = SharedPhrases(graph)

    def is_private(key: ConceptKey) -> bool:
        has_query_text = not names[key].profile.has_descriptive_titles
        is_publishable = any(graph.is_publishable[query] for query in queries[key])
        return has_query_text and not is_publishable and not shared_phrases.is_shared(key.terms, queries[key])

    # The earlier key of a pair names the merged concept, so a private phrase must come later.
    ranked.sort(key=is_private)

    for rare, frequent, word, other in _iterate_substitutions(ranked):
        if rare not in queries or frequent not in queries:
            continue
        if not names[rare].profile.has_descriptive_titles and _is_typo(word, other):
            relation = QueryRelation.SPELLING
        elif _is_synonym_pair({word, other}, clicked[rare], clicked[frequent], graph, config):
            relation = QueryRelation.ALIAS
        else:
            continue
        for query, previous in queries.pop(rare).items():
            queries[frequent][query] = relation if previous is QueryRelation.SPELLING else previous
    concepts = (Concept(names[key].phrase, names[key].profile, queries[key]) for key in queries)
    return [concept for concept in concepts if _is_publishable(concept, graph, shared_phrases, config)]


def _select_name(candidates: list[ConceptCandidate], graph: ClickGraph) -> ConceptCandidate:
    """Return the first candidate with the phrase that most users typed."""
    votes: Counter[Tokens] = Counter()
    for candidate in candidates:
        votes[candidate.phrase] += graph.query_users[candidate.query] * graph.is_publishable[candidate.query]
    return min(candidates, key=lambda other: (-votes[other.phrase], len(other.phrase), other.phrase))


def _is_publishable(
    concept: Concept, graph: ClickGraph, shared_phrases: SharedPhrases, config: ConceptConfig
) -> bool:
    """A product type consists of title words. Any other phrase needs a query with `min_user_count` users.

    That query must be publishable, unless many other queries share the phrase.
    """
    if concept.profile.has_descriptive_titles:
        return len(concept.queries) > 1 or any(graph.is_publishable[query] for query in concept.queries)
    frequent = [query for query in concept.queries if graph.query_users[query] >= config.min_user_count]
    if any(graph.is_publishable[query] for query in frequent):
        return True
    return bool(frequent) and shared_phrases.is_shared(concept.key.terms, concept.queries)


def _iterate_substitutions(ranked: list[ConceptKey]) -> Iterator[tuple[ConceptKey, ConceptKey, str, str]]:
    """Yield the pairs of keys that differ in one word other than a number, rarer first, and the two words."""
    contexts: dict[tuple[str, Tokens], list[tuple[str, ConceptKey]]] = defaultdict(list)
    for key in ranked:
        contexts["", key.modifiers].append((key.head, key))
        for index, word in enumerate(key.modifiers):
            if not has_digit(word):
                contexts[key.head, key.modifiers[:index] + key.modifiers[index + 1 :]].append((word, key))
    for variants in contexts.values():
        for rank, (word, rare) in enumerate(variants[:_MAX_VARIANTS]):
            yield from ((rare, frequent, word, other) for other, frequent in variants[:rank])


def _is_typo(word: str, other: str) -> bool:
    max_frequency = min(HIGH_ZIPF_FREQUENCY, get_zipf_frequency(other) - 1)
    is_rare = word.isascii() and get_zipf_frequency(word) < max_frequency
    return is_rare and len(word) > 3 and OSA.distance(word, other, score_cutoff=1) <= 1


def _is_synonym_pair(
    words: set[str], documents: set[int], others: set[int], graph: ClickGraph, config: ConceptConfig
) -> bool:
    """The clicked documents overlap, and most of their titles do not contain both `words`."""
    common = documents & others
    if len(common) < 2 or len(common) < config.min_synonym_overlap * len(documents | others):
        return False
    return 2 * sum(extract_content_terms(graph.title_tokens[row]) >= words for row in common) < len(common)
