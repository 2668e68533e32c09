"""Story topics: an event type or story noun, and its entity or location."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from attento.config.events import EventConfig
from attento.miners.events.elements import EventElements
from attento.miners.topics.records import Topic, capitalize_first
from attento.nlp.languages import LANGUAGES
from attento.nlp.models import TextModels
from attento.numeric.arrays import Vectors, normalize_rows_l2
from attento.ontology.records import Node, Role

_MAX_SCORE = 0.95
_MAX_LOCATIONS = 3
_ONGOING_STORY = "running story"  # Stored in the evidence of edges.

_StoryKey = tuple[str, str | None]  # A noun and an entity id.


def mine_story_topics(
    events: Sequence[EventElements],
    nodes: Mapping[str, Node],
    location_ids: frozenset[str],
    models: TextModels,
    config: EventConfig,
) -> list[Topic]:
    vectors = models.encode_sentences([elements.event.text for elements in events])
    stories: dict[_StoryKey, dict[int, float]] = defaultdict(dict)
    surface_forms: dict[_StoryKey, Counter[str]] = defaultdict(Counter)
    cooccurrences: dict[_StoryKey, list[int]] = defaultdict(list)
    events_by_entity: dict[str, list[int]] = defaultdict(list)
    for index, (_, title, _, analysis, roles) in enumerate(events):
        mentioned = dict.fromkeys(mention.entity for mention in title.mentions)
        for entity_id in mentioned:
            events_by_entity[entity_id].append(index)
        for noun, entity, surface_form in analysis.story_references:
            surface_forms[noun, entity][surface_form] += 1
            stories[noun, entity][index] = _MAX_SCORE
        settings = [entity for entity, role in roles.items() if role is Role.LOCATION]
        for noun in analysis.event_types:
            for entity in (None, *settings):
                stories[noun, entity][index] = _MAX_SCORE
        locations = [entity for entity in mentioned if entity in location_ids]
        # With several locations and no setting, one country comments on the story of another.
        for entity in settings[:_MAX_LOCATIONS] or (locations if len(locations) == 1 else []):
            for noun in sorted(analysis.story_nouns):
                cooccurrences[noun, entity].append(index)
    # A location has a story if a noun such as "protest" or "war" recurs in similar events there.
    for key, members in cooccurrences.items():
        if len(members) >= config.min_topic_articles:
            similar = _select_similar(members, members, vectors, config.min_story_similarity)
            if len(similar) >= config.min_topic_articles:
                stories[key] = similar | stories[key]

    definite_articles: dict[str, str] = {}
    for language in LANGUAGES:
        definite_articles |= language.event_rules.find_definite_articles(event.title for event in events)
    topics = []
    for (noun, entity), scores in stories.items():
        rules, counts = models.detect_language(noun).event_rules, surface_forms[noun, entity]
        if is_named := counts.total() >= config.min_topic_events:
            name = min(counts, key=lambda text: (-counts[text], text))
        elif entity in location_ids and noun:
            name = rules.format_story_name(noun, definite_articles.get(entity, "") + nodes[entity].name)
        elif entity is None and noun in rules.event_types:
            name = rules.format_story_name(noun, "")
        else:
            continue
        is_ongoing = is_named or noun in rules.long_story_nouns
        if entity and is_ongoing and len(scores) >= config.min_topic_events:
            candidates = events_by_entity[entity]
            scores = _extend_story(scores, candidates, entity in location_ids, events, vectors, config)
        topic = Topic(
            f"story {noun} {entity or ''}",
            capitalize_first(name),
            _ONGOING_STORY if is_ongoing else "same happening and place" if entity else "same happening",
            scores,
            {f"story {noun} ": "dropped element"} if entity else {},
            {entity: Role.LOCATION if entity in location_ids else Role.ENTITY} if entity else {},
            (noun,) if noun in rules.event_types else (),
            tuple(sorted(text for text, count in counts.items() if count > 1)),
        )
        topics.append(topic)
    return _drop_subsumed_stories(topics)


def _drop_subsumed_stories(topics: list[Topic]) -> list[Topic]:
    """Drop each ongoing story that has at least half of its events in a larger one."""
    retained = [topic for topic in topics if topic.method != _ONGOING_STORY]
    ongoing = [topic for topic in topics if topic.method == _ONGOING_STORY]
    topics_by_event: dict[int, list[int]] = defaultdict(list)
    for topic in sorted(ongoing, key=lambda topic: (-len(topic.events), topic.key)):
        overlaps = Counter(other for index in topic.events for other in topics_by_event[index])
        if 2 * max(overlaps.values(), default=0) < len(topic.events):
            for index in topic.events:
                topics_by_event[index].append(len(retained))
            retained.append(topic)
    return retained


def _extend_story(
    scores: dict[int, float],
    candidates: list[int],
    is_location: bool,
    events: Sequence[EventElements],
    vectors: Vectors,
    config: EventConfig,
) -> dict[int, float]:
    """Return `scores` with the `candidates`, all events of the entity, that are similar and close in time."""
    similarity = float(_compute_centroid(scores, vectors) @ _compute_centroid(candidates, vectors))
    # A storm or a disease, unlike a country, is in the news for a single story.
    if not is_location and similarity >= config.min_single_story_similarity:
        similar = _select_similar(candidates, candidates, vectors, config.min_single_story_member_similarity)
    else:
        similar = _select_similar(candidates, scores, vectors, config.min_story_similarity)
    times = {index: events[index].event.time for index in (*scores, *similar)}
    periods = {index: time.toordinal() // config.story_window_days for index, time in times.items() if time}
    window = {periods[index] + step for index in scores if index in periods for step in (-1, 0, 1)}
    in_window = [index for index in similar if index not in periods or periods[index] in window]
    return scores | {index: similar[index] for index in in_window if index not in scores}


def _compute_centroid(rows: Collection[int], vectors: Vectors) -> Vectors:
    centroid: Vectors = normalize_rows_l2(vectors[list(rows)].sum(axis=0, keepdims=True))[0]
    return centroid


def _select_similar(
    rows: list[int], members: Collection[int], vectors: Vectors, threshold: float
) -> dict[int, float]:
    """Return the `rows` whose similarity to the centroid of `members` reaches `threshold`, with scores."""
    similarities = (vectors[rows] @ _compute_centroid(members, vectors)).tolist()
    scores = (round(min(similarity, _MAX_SCORE), 3) for similarity in similarities)
    return {row: score for row, score in zip(rows, scores, strict=True) if score >= threshold}
