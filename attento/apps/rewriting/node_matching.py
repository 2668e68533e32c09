"""Linking a query to concepts and entities. Names are read from Neo4j, so corrections apply immediately."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain

from attento.config.rewriting import RewritingConfig
from attento.cypher.queries.homonyms import Homonym, find_homonyms
from attento.cypher.queries.reader import Reader
from attento.nlp.languages import LEXICON, get_default_language, get_zipf_frequency, pluralize, singularize
from attento.nlp.normalization import to_name_key
from attento.nlp.tokenization import split_words
from attento.ontology.records import Kind, Node
from attento.runtime.executor import split_into_shards
from attento.runtime.preemption import iterate_preemptibly

_MAX_LOOKUP_KEYS = 250
"""A long query has thousands of keys, and a running statement cannot be preempted."""

_SpansByKey = dict[str, tuple[tuple[int, int], bool]]
"""For each name key, its span in the query and whether the key inflects the span's last word."""


def match_nodes(
    reader: Reader, query_forms: list[str], document_scores: Mapping[str, float], config: RewritingConfig
) -> tuple[list[Node], list[Node]]:
    """Return all matches, and those that span the whole query. A corrected query is last in `query_forms`."""
    query = split_words(query_forms[-1])
    spans = _generate_media_keys(query) | _generate_span_keys(query, config.max_name_words)
    spans |= {to_name_key(form): ((0, len(query)), False) for form in query_forms}
    top_documents = list(document_scores)[: config.supporting_document_count]
    homonyms: dict[tuple[int, int], list[Homonym]] = defaultdict(list)
    shards = split_into_shards(spans, _MAX_LOOKUP_KEYS)
    for homonym in chain.from_iterable(
        find_homonyms(reader.run_statement, keys, top_documents) for keys in shards
    ):
        span, is_inflected = spans[homonym.key]
        # "Aliens" is not "Alien", nor "scary movies" "Scary Movie", but "drill" is "drills".
        if not is_inflected or (homonym.node.kind is Kind.CONCEPT and not homonym.node.name.istitle()):
            homonyms[span].append(homonym)

    def compute_priority(homonym: Homonym) -> tuple[bool, float, float]:
        score = max((document_scores[id_] for id_ in homonym.documents), default=0)
        return to_name_key(homonym.node.name) == homonym.key, round(score, 1), homonym.node.weight

    def has_evidence(homonym: Homonym, name: list[str]) -> bool:
        words = [word for word in name if word not in LEXICON.stop_words]
        is_rare = len(words) > 1 or any(
            get_zipf_frequency(word) < config.high_zipf_frequency for word in words
        )
        if homonym.node.kind is Kind.CONCEPT:
            return is_rare or bool(homonym.documents)
        if is_rare:
            return bool(homonym.documents) or not document_scores
        min_score = config.min_frequent_name_ratio * max(document_scores.values(), default=0)
        return any(document_scores[id_] >= min_score for id_ in homonym.documents)

    matches: dict[str, tuple[Node, bool]] = {}
    matched_positions: set[int] = set()
    for start, end in sorted(homonyms, key=lambda span: (span[0] - span[1], span)):
        if not matched_positions.isdisjoint(range(start, end)):
            continue
        name, is_whole = query[start:end], end - start == len(query)
        candidates = [homonym for homonym in homonyms[start, end] if is_whole or has_evidence(homonym, name)]
        for node_type in (Kind.CONCEPT, Kind.ENTITY):
            if same_type := [homonym for homonym in candidates if homonym.node.kind is node_type]:
                node = max(same_type, key=compute_priority).node
                matches.setdefault(node.id, (node, is_whole))
                matched_positions.update(range(start, end))
    return [node for node, _ in matches.values()], [node for node, is_whole in matches.values() if is_whole]


def _generate_span_keys(query: list[str], max_length: int) -> _SpansByKey:
    spans: _SpansByKey = {}
    for start in iterate_preemptibly(range(len(query))):
        for end in range(start + 1, min(start + max_length, len(query)) + 1):
            *prefix, last = words = query[start:end]
            if not LEXICON.stop_words.issuperset(words):
                for form in (singularize(last), pluralize(last)) if last.isascii() and last.isalpha() else ():
                    spans.setdefault(to_name_key(" ".join([*prefix, form])), ((start, end), True))
                spans[to_name_key(" ".join(words))] = (start, end), False
    return spans


def _generate_media_keys(query: list[str]) -> _SpansByKey:
    """Keys such as "spy movies" for "best spy films", and "romantic comedy movies" for "romantic comedy"."""
    ignored = get_default_language().lexicon.intent_words | LEXICON.stop_words
    positions = [position for position, word in enumerate(query) if not (word in ignored or word.isdigit())]
    if len(positions) < 2:
        return {}
    start, end = positions[0], positions[-1] + 1
    *subject, last = query[start:end]
    media_types = next((group for group in LEXICON.media_type_synonyms if pluralize(last) in group), None)
    if media_types is None:
        subject, media_types = [*subject, last], tuple(chain(*LEXICON.media_type_synonyms))
    return {" ".join([*subject, media_type]): ((start, end), True) for media_type in media_types}
