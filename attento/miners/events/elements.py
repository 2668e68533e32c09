"""Event elements (GIANT 3.2): the roles and triggers on which the model, the parse and the entities agree."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from attento.miners.entities.records import OpenEntities
from attento.miners.events.records import Event
from attento.nlp.annotation import Annotation
from attento.nlp.languages import LANGUAGES
from attento.nlp.models import TextModels
from attento.nlp.rules.events import EntitySpan, EventAnalysis, EventRules, EventText
from attento.ontology.records import Role


class EventElements(NamedTuple):
    event: Event
    title: EventText
    rules: EventRules
    analysis: EventAnalysis
    roles: dict[str, Role]  # Of the participants and locations, by entity id.


def extract_event_elements(
    events: Sequence[Event], entities: OpenEntities, models: TextModels
) -> list[EventElements]:
    titles = [event.text for event in events if event.representative_document is not None]
    parses: dict[str, Annotation] = {}
    for language in LANGUAGES:
        if language.event_rules.needs_parse:
            texts = [title for title in titles if models.detect_language(title) is language]
            parses.update(zip(texts, models.parse_texts(texts, language.code), strict=True))
    return [_extract_elements(event, parses.get(event.text), entities, models) for event in events]


def _extract_elements(
    event: Event, parse: Annotation | None, entities: OpenEntities, models: TextModels
) -> EventElements:
    mentions = {row: [m for m in entities.mentions.get(row, ()) if m.in_title] for row in event.documents}
    locations = entities.location_ids
    spans = [
        EntitySpan(m.entity, m.start, m.end, event.text[m.start : m.end], m.is_demonym, m.entity in locations)
        for m in (() if event.representative_document is None else mentions[event.representative_document])
    ]
    title = EventText(event.name, event.text, parse, spans, event.triggers, event.locations)
    rules = models.detect_language(event.text).event_rules
    analysis = rules.analyze_event(title)
    roles: dict[str, Role] = {}
    for mention, role in analysis.roles:
        if role and not mention.is_demonym:
            roles.setdefault(mention.entity, Role(role))
    counts = Counter(e for row in mentions.values() for e in {m.entity for m in row if not m.is_demonym})
    queried = {entity for query in event.queries for entity in entities.entities_by_query.get(query, ())}
    # Only the representative title shows whether a location is a participant or the setting.
    for entity in sorted((queried | counts.keys()) - locations):
        if 2 * counts[entity] > len(mentions) > 2 or (entity in queried and (counts[entity] or not mentions)):
            roles.setdefault(entity, Role.ENTITY)
    return EventElements(event, title, rules, analysis, roles)
