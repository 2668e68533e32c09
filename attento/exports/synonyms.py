"""The synonyms file of Solr, Elasticsearch and OpenSearch."""

import re
from collections.abc import Iterator
from itertools import product

from attento.cypher.queries.dump import GraphDump
from attento.cypher.queries.traversals import NARROWER_CONCEPTS
from attento.exports.rule_terms import AliasIndex, OmittedTerm, is_indexable, normalize_term
from attento.nlp.tokenization import split_words
from attento.ontology.records import Kind

MAX_CHILDREN = 10

_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")


def generate_lines(graph: GraphDump) -> Iterator[str | OmittedTerm]:
    yield "# Spellings of one name.\n"
    for terms in AliasIndex(graph).generate_synonym_sets():
        yield terms if isinstance(terms, OmittedTerm) else f"{_format_terms(*terms)}\n"

    yield "\n# A concept also finds its narrower concepts, and never the other way.\n"
    for concept, children in graph.stream_nodes_with_neighbors(NARROWER_CONCEPTS, MAX_CHILDREN, Kind.CONCEPT):
        name, words = normalize_term(concept.name), set(split_words(concept.name))
        # A search for "drills" matches "cordless drills" without a rule.
        targets = [normalize_term(node.name) for node in children if not _has_prefix_match(words, node.name)]
        if (targets := list(filter(is_indexable, targets))) and is_indexable(name):
            yield f"{_format_terms(name)} => {_format_terms(name, *targets)}\n"


def _has_prefix_match(words: set[str], name: str) -> bool:
    pairs = product(words, split_words(name))
    return any(left.startswith(right) or right.startswith(left) for left, right in pairs)


def _format_terms(*terms: str) -> str:
    return ", ".join(_SYNTAX.sub(r"\\\g<0>", term) for term in terms)
