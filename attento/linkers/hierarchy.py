"""isA edges between concepts (GIANT 3.2): removing modifiers makes a concept broader."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from attento.nlp.languages import LEXICON
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.terms import Tokens, find_subsequence, to_term
from attento.ontology.records import Edge, EdgeType, Evidence
from attento.sources.concepts import Concept, ConceptKey

_MIN_CONTAINMENT = 0.8


def link_concept_hierarchy(concepts: Sequence[Concept], members: Sequence[Collection[int]]) -> list[Edge]:
    """Return the transitive reduction. A parent has fewer words than its child, so there is no cycle."""
    keys = (concept.phrase if concept.franchise_title else concept.key for concept in concepts)
    indexes = {key: index for index, key in enumerate(keys)}
    parents: dict[int, dict[int, float]] = defaultdict(dict)
    for child, concept in enumerate(concepts):
        for parent in (indexes[key] for key in _iterate_parent_keys(concept) if key in indexes):
            if score := _score_edge(concept, concepts[parent], members[child], members[parent]):
                parents[child][parent] = score

    ancestors: dict[int, set[int]] = defaultdict(set)
    edges = []
    lengths = [(len(concept.key.modifiers), len(concept.phrase)) for concept in concepts]
    for child in sorted(parents, key=lengths.__getitem__):
        implied = set().union(*(ancestors[parent] for parent in parents[child]))
        ancestors[child] = implied | set(parents[child])
        for parent in sorted(set(parents[child]) - implied):
            source, target = concepts[child], concepts[parent]
            method = "shared title" if source.franchise_title else "same head noun"
            evidence = str(Evidence(method, (source.name, target.name)))
            edges.append(Edge(source.id, EdgeType.IS_A, target.id, parents[child][parent], evidence))
    return edges


def _iterate_parent_keys(concept: Concept) -> Iterator[Tokens | ConceptKey]:
    """Yield the shorter spans of a franchise's name, or the keys with a proper subset of the modifiers."""
    name, (head, modifiers) = concept.phrase, concept.key
    if concept.franchise_title:
        spans = combinations(range(len(name) + 1), 2)
        yield from (name[start:end] for start, end in spans if end - start < len(name))
    elif LEXICON.privative_modifiers.isdisjoint(modifiers):
        for count in range(len(modifiers)):
            yield from (ConceptKey(head, subset) for subset in combinations(modifiers, count))


def _score_edge(
    child: Concept, parent: Concept, child_items: Collection[int], parent_items: Collection[int]
) -> float:
    """Return 0 if the parent's words have another sense in the child's name."""
    are_products = child.profile.has_descriptive_titles and parent.profile.has_descriptive_titles
    if child.franchise_title or are_products:
        containment = sum(item in parent_items for item in child_items) / max(len(child_items), 1)
        return round(0.95 * containment, 3) if containment >= _MIN_CONTAINMENT else 0.0
    child_terms, parent_terms = tuple(map(to_term, child.phrase)), tuple(map(to_term, parent.phrase))
    offset = find_subsequence(parent_terms, child_terms)
    has_same_head = offset == find_head_index(child_terms) - find_head_index(parent_terms)
    return 0.9 if has_same_head else 0.0
