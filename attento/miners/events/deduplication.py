"""Merges events with the same day and equivalent names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from attento.miners.events.queries import extract_content_units
from attento.miners.events.records import Event
from attento.nlp.models import TextModels

_MAX_COMPARISONS = 50


def deduplicate_events(events: Sequence[Event], models: TextModels) -> list[Event]:
    """The first duplicate supplies the name, and the one with the lowest first document row the id."""
    unique: list[Event] = []
    blocks: dict[tuple[date | None, str], list[int]] = defaultdict(list)
    for event in events:
        rules = models.detect_language(event.name).event_rules
        block = blocks[event.time, rules.get_blocking_key(event.name)]
        for index in block[:_MAX_COMPARISONS]:
            smaller, larger = sorted(map(extract_content_units, (unique[index].name, event.name)), key=len)
            if smaller <= larger and rules.negation_units.isdisjoint(larger - smaller):
                # Document rows are sorted by id, which breaks the tie in time.
                first, second = sorted((unique[index], event), key=lambda duplicate: duplicate.documents[0])
                documents, queries = first.documents + second.documents, first.queries + second.queries
                unique[index] = replace(unique[index], id=first.id, documents=documents, queries=queries)
                break
        else:
            block.append(len(unique))
            unique.append(event)
    return unique
