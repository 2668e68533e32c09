"""The concepts that Hearst patterns give, and the isA edges to them."""

from collections import defaultdict
from collections.abc import Container, Mapping

from attento.config.entities import EntityConfig
from attento.nlp.languages import detect_language
from attento.nlp.rules.entities import HypernymMatch, Name
from attento.nlp.terms import Tokens, join_tokens
from attento.ontology.records import Edge, EdgeType, Evidence, Kind, Node
from attento.ontology.tables import OntologyTables
from attento.sources.concepts import compute_concept_id

_MIN_NATIONALITY_MEMBERS = 3


def build_hypernym_tables(
    entities: Mapping[str, Name], existing_ids: Container[str], config: EntityConfig
) -> OntologyTables:
    """`entities` are keyed by id. A concept in `existing_ids` gains members and gets no new node."""
    matches: dict[tuple[str, Tokens], dict[str, list[HypernymMatch]]] = defaultdict(lambda: defaultdict(list))
    for id_, entity in entities.items():
        for match in entity.hypernym_matches:
            for nationality in {"", match.nationality}:
                matches[nationality, match.hypernym][id_].append(match)
    groups = {
        group: members
        for group, members in sorted(matches.items())
        if len(members) >= (_MIN_NATIONALITY_MEMBERS if group[0] else config.min_hyponym_count)
        or _compute_id_and_name(*group)[0] in existing_ids
    }
    nationals = {
        (hypernym, id_) for (nationality, hypernym), ids in groups.items() if nationality for id_ in ids
    }
    nodes, edges = {}, []
    for (nationality, hypernym), members in groups.items():
        concept_id, name = _compute_id_and_name(nationality, hypernym)
        if concept_id not in existing_ids and concept_id not in nodes:
            weight = sum(len(entities[id_].documents) for id_ in members)
            nodes[concept_id] = Node(concept_id, Kind.CONCEPT, name, weight=float(weight))
            *modifiers, head = hypernym
            is_compound = modifiers and head in detect_language(head).entity_rules.hypernym_heads
            parent = hypernym if nationality else (head,) if is_compound else ()
            if ("", parent) in groups:
                parent_id, parent_name = _compute_id_and_name("", parent)
                evidence = str(Evidence("head noun", (name, parent_name)))
                edges.append(Edge(concept_id, EdgeType.IS_A, parent_id, 0.95, evidence))
        for id_, uses in sorted(members.items()):
            if nationality or (hypernym, id_) not in nationals:
                examples = tuple(sorted({match.text for match in uses})[:3])
                evidence = str(Evidence(min(match.method for match in uses), examples))
                edges.append(Edge(id_, EdgeType.IS_A, concept_id, round(1 - 0.1 / len(uses), 3), evidence))
    return OntologyTables(list(nodes.values()), edges)


def _compute_id_and_name(nationality: str, hypernym: Tokens) -> tuple[str, str]:
    words = (*nationality.split(), *detect_language(hypernym[-1]).entity_rules.format_hypernym(hypernym))
    return compute_concept_id(tuple(word.lower() for word in words)), join_tokens(words)
