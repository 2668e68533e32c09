"""Dispatches each cluster to the model for its script, or to a rule-based method if there is no model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from attento.miners.cluster import Cluster
from attento.miners.concepts.alignment import align_query
from attento.miners.events.cover_rank import run_cover_rank
from attento.miners.gctsp.batch import to_tagger_input, tokenize_cluster
from attento.miners.gctsp.decoding import decode_elements, decode_phrases
from attento.miners.gctsp.labels import NO_ELEMENTS, Elements
from attento.miners.gctsp.model_files import find_model
from attento.miners.gctsp.network import Network
from attento.miners.gctsp.phrase_decoders import Phrase
from attento.miners.gctsp.settings import Script, Task
from attento.miners.gctsp.tokens import ENGLISH, detect_script, is_word, tokenize_text
from attento.nlp.models import TextModels
from attento.nlp.terms import join_tokens, tokenize

MAX_HEADLINES = 10
MAX_HEADLINE_TOKENS = 128
RULE_BASED_CONFIDENCE = 0.5


class MinedConcept(NamedTuple):
    phrase: str  # Empty if the cluster has no concept.
    confidence: float


class MinedEvent(NamedTuple):
    phrase: str
    confidence: float
    triggers: tuple[str, ...]
    entities: tuple[str, ...]
    locations: tuple[str, ...]


def mine_concepts(
    clusters: Sequence[Cluster], models: TextModels, model_directory: Path | None = None
) -> list[MinedConcept]:
    phrases: dict[Cluster, Phrase] = {}
    for script, group in _group_by_script(clusters).items():
        network = find_model(Task.CONCEPTS, script, model_directory)
        decoded = decode_phrases(network, group, models) if network else map(_align_cluster, group)
        phrases.update(zip(group, decoded, strict=True))
    return [MinedConcept(*phrases.get(cluster, Phrase())[:2]) for cluster in clusters]


def mine_events(
    clusters: Sequence[Cluster], models: TextModels, model_directory: Path | None = None
) -> list[MinedEvent]:
    events: dict[Cluster, MinedEvent] = {}
    for script, group in _group_by_script(clusters).items():
        elements = _extract_elements(group, find_model(Task.ELEMENTS, script, model_directory), models)
        phrases: dict[Cluster, Phrase] = {}
        if network := find_model(Task.EVENTS, script, model_directory):
            eligible = [cluster for cluster in group if _has_enough_texts(cluster, network)]
            phrases.update(zip(eligible, decode_phrases(network, eligible, models), strict=True))
        for cluster, roles in zip(group, elements, strict=True):
            name = phrases.get(cluster, Phrase())
            if script is Script.EN:
                name = _finalize_english_name(cluster, name, models)
            elif not name.text:
                # With no query to cover, CoverRank selects the clause that contains the most elements.
                queries = cluster.queries or " ".join(word for role in roles for word in role)
                name = _to_rule_based_phrase(run_cover_rank(Cluster(queries, _select_headlines(cluster))))
            events[cluster] = MinedEvent(name.text, name.confidence, *roles)
    return [events.get(cluster, MinedEvent("", 0.0, *NO_ELEMENTS)) for cluster in clusters]


def _group_by_script(clusters: Iterable[Cluster]) -> dict[Script, list[Cluster]]:
    """Group the distinct clusters that contain a letter."""
    groups = defaultdict(list)
    for cluster in dict.fromkeys(clusters):
        if any(any(map(str.isalpha, text)) for text in (*cluster.queries, *cluster.titles)):
            groups[detect_script(cluster)].append(cluster)
    return groups


def _has_enough_texts(cluster: Cluster, network: Network) -> bool:
    return len(tokenize_cluster(cluster, network.settings).texts) >= network.settings.min_texts


def _align_cluster(cluster: Cluster) -> Phrase:
    query, *titles = (tokenize(text[:1000]) for text in (*(cluster.queries[:1] or [""]), *cluster.titles))
    phrase = join_tokens(align_query(query, titles))
    # Japanese is tokenized into characters, but has no spaces.
    is_unspaced = bool(cluster.queries) and len(cluster.queries[0].split()) == 1
    return _to_rule_based_phrase(phrase.replace(" ", "") if is_unspaced else phrase)


def _to_rule_based_phrase(text: str) -> Phrase:
    return Phrase(text, RULE_BASED_CONFIDENCE) if text else Phrase()


def _select_headlines(cluster: Cluster) -> list[str]:
    """Return the distinct titles, or the queries if there is no title."""
    texts = list(filter(str.strip, cluster.titles)) or filter(str.strip, cluster.queries)
    return list(dict.fromkeys(texts))[:MAX_HEADLINES]


def _extract_elements(clusters: list[Cluster], network: Network | None, models: TextModels) -> list[Elements]:
    if network is None:
        return [NO_ELEMENTS] * len(clusters)
    headlines = [_select_headlines(cluster) for cluster in clusters]
    distinct = list(dict.fromkeys(text for texts in headlines for text in texts))
    elements = dict(zip(distinct, decode_elements(network, distinct, models), strict=True))
    return [tuple(map(_merge_names, zip(*map(elements.get, texts), strict=True))) for texts in headlines]


def _merge_names(names_by_text: Iterable[Iterable[str]]) -> tuple[str, ...]:
    surface_forms: dict[str, str] = {}
    for name in (name for names in names_by_text for name in names):
        surface_forms.setdefault(name.lower(), name)
    return tuple(surface_forms.values())


def _finalize_english_name(cluster: Cluster, name: Phrase, models: TextModels) -> Phrase:
    """A network trained on headlines can select among full sentences, but truncates them poorly."""
    rules = ENGLISH.event_rules
    if name.text and not rules.is_sentence(name.source):
        return name._replace(text=rules.capitalize_name(name.text))
    headlines = [tokenize_text(text, MAX_HEADLINE_TOKENS) for text in _select_headlines(cluster)]
    tokens = next((tokens for tokens in headlines if "".join(tokens).startswith(name.source)), headlines[0])
    if not any(map(is_word, tokens)):
        return Phrase()
    text = to_tagger_input(tokens, Script.EN)
    return _to_rule_based_phrase(rules.shorten_sentence(text, next(models.parse_texts([text], Script.EN))))
