"""Common Pattern Discovery (GIANT 3.1): events that differ only in their subject."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from attento.config.events import EventConfig
from attento.miners.events.elements import EventElements
from attento.miners.topics.records import Topic, capitalize_first
from attento.nlp.languages import pluralize
from attento.nlp.models import TextModels
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.events import Pattern, PatternMatch
from attento.ontology.records import Node, Role

_Ancestors = Mapping[str, Sequence[Node]]
# Stored in the evidence of edges.
_DROPPED, _GENERALIZED = "dropped element", "generalised element"


def mine_pattern_topics(
    events: Sequence[EventElements], ancestors: _Ancestors, models: TextModels, config: EventConfig
) -> Iterator[Topic]:
    occurrences: dict[Pattern, list[tuple[int, PatternMatch]]] = defaultdict(list)
    for index, elements in enumerate(events):
        if match := elements.analysis.pattern_match:
            occurrences[match.pattern].append((index, match))
    for pattern in sorted(occurrences, key=lambda pattern: (len(pattern.modifiers), pattern)):
        for broader in _generalize_pattern(pattern):
            if len(occurrences.get(broader, ())) >= config.min_topic_events:
                occurrences[broader] += occurrences[pattern]
    for pattern, matches in sorted(occurrences.items()):
        if len({match.subject or index for index, match in matches}) < config.min_topic_events:
            continue
        is_plural = 2 * sum(match.has_countable_object for _, match in matches) >= len(matches)
        noun = pluralize(pattern.noun) if is_plural else pattern.noun
        object_phrase = " ".join(filter(None, (*pattern.modifiers, noun, pattern.complement)))
        rules = models.detect_language(pattern.verb).event_rules
        name, predicate, triggers = rules.format_pattern(pattern, object_phrase)
        key, broader_keys = _to_key(pattern), list(map(_to_key, _generalize_pattern(pattern)))
        if name:
            scores, parents = {index: 0.95 for index, _ in matches}, dict.fromkeys(broader_keys, _DROPPED)
            yield Topic(key, name, "same pattern", scores, parents, {}, triggers)
        for concept in _find_common_concepts({m.subject for _, m in matches if m.subject}, ancestors, config):
            parents = dict.fromkeys([key, *(f"{concept.id} {broader}" for broader in broader_keys)], _DROPPED)
            parents |= {f"{ancestor.id} {key}": _GENERALIZED for ancestor in ancestors.get(concept.id, ())}
            scores = {index: 0.96 for index, m in matches if concept in ancestors.get(m.subject or "", ())}
            name, roles = capitalize_first(concept.name + predicate), {concept.id: Role.ENTITY}
            yield Topic(f"{concept.id} {key}", name, _GENERALIZED, scores, parents, roles, triggers)


def _to_key(pattern: Pattern) -> str:
    return to_name_key(" ".join((pattern.verb, *pattern.modifiers, pattern.noun, pattern.complement)))


def _generalize_pattern(pattern: Pattern) -> Iterator[Pattern]:
    for count in range(len(pattern.modifiers)):
        yield from (pattern._replace(modifiers=subset) for subset in combinations(pattern.modifiers, count))


def _find_common_concepts(subjects: set[str], ancestors: _Ancestors, config: EventConfig) -> list[Node]:
    """Return the ancestors of several `subjects`; of those with identical subjects, only the deepest."""
    descendants: dict[Node, set[str]] = defaultdict(set)
    for subject in subjects:
        for concept in ancestors.get(subject, ()):
            descendants[concept].add(subject)
    min_support = max(config.min_topic_events, config.min_concept_ratio * len(subjects))
    deepest: dict[frozenset[str], Node] = {}
    for concept in sorted(descendants, key=lambda c: (-len(ancestors.get(c.id, ())), -c.weight, c.id)):
        if len(descendants[concept]) >= min_support:
            deepest.setdefault(frozenset(descendants[concept]), concept)
    return list(deepest.values())
