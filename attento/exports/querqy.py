"""Querqy common rules: spellings become synonyms, and click-derived aliases and members become boosts."""

import re
from collections.abc import Iterable, Iterator

from attento.cypher.queries.dump import GraphDump
from attento.cypher.queries.traversals import MEMBERS
from attento.exports.rule_terms import RULE_KINDS, AliasIndex, OmittedTerm, is_indexable, normalize_term
from attento.ontology.records import Kind

ALIAS_BOOST = 100
MEMBER_BOOST = 20
MAX_MEMBERS = 10
MAX_SPELLINGS = 4

_ESCAPABLE = re.compile(r'[\\*#"]')
# These have no escape: a field's colon, a rule's arrow, a wildcard's placeholder and a property's prefix.
# Querqy also parses an escaped # as a comment if an escaped backslash precedes it.
_UNESCAPABLE = re.compile(r":|=>|\$(?=\d)|(?<!\S)[@+-]+|\\(?=#)")


def generate_lines(graph: GraphDump) -> Iterator[str | OmittedTerm]:
    alias_index = AliasIndex(graph)
    yield "# Spellings of one name.\n"
    for terms in alias_index.generate_synonym_sets():
        if isinstance(terms, OmittedTerm):
            yield terms
            continue
        name, *synonyms = dict.fromkeys(" ".join(_escape_words(text)) for text in terms)
        if synonyms:
            yield _format_rule(name, [f"SYNONYM: {synonym}" for synonym in synonyms])
            yield from (_format_rule(synonym, [f"SYNONYM: {name}"]) for synonym in synonyms)

    yield "\n# What people mostly click after these whole queries.\n"
    for node in graph.stream_nodes(*RULE_KINDS):
        for alias in node.aliases:
            if alias not in node.spellings and alias_index.is_unambiguous(alias, node):
                yield from _generate_boosts(alias, [node.name], ALIAS_BOOST)

    yield "\n# A concept's best entities.\n"
    for concept, members in graph.stream_nodes_with_neighbors(MEMBERS, MAX_MEMBERS, Kind.CONCEPT):
        # Querqy does not apply one rule to another's output, and few users type the plural name.
        for spelling in alias_index.list_spellings(concept)[:MAX_SPELLINGS]:
            yield from _generate_boosts(spelling, [member.name for member in members], MEMBER_BOOST)


def _generate_boosts(query: str, names: list[str], factor: int) -> Iterator[str | OmittedTerm]:
    """Quotes anchor the rule to the whole `query`, and `+` requires every word of a name."""
    yield from (OmittedTerm(text) for text in [query, *names] if names and not is_indexable(text))
    query_words = _escape_words(query)
    # Querqy does not unescape a boost, so escapable characters are dropped, as an analyzer would do.
    terms = (_ESCAPABLE.sub(" ", normalize_term(name)) for name in names if is_indexable(name))
    targets = (words for words in map(_escape_words, terms) if words != query_words)
    boosts = dict.fromkeys(f"UP({factor}): +{' +'.join(words)}" for words in targets)
    if boosts and is_indexable(query):
        yield _format_rule(f'"{" ".join(query_words)}"', boosts)


def _format_rule(query: str, instructions: Iterable[str]) -> str:
    return f"\n{query} =>\n" + "".join(f"  {instruction}\n" for instruction in instructions)


def _escape_words(text: str) -> list[str]:
    term = normalize_term(text)
    while _UNESCAPABLE.search(term):
        term = _UNESCAPABLE.sub(" ", term)
    return [_ESCAPABLE.sub(r"\\\g<0>", word) for word in term.split() if any(map(str.isalnum, word))]
