from datetime import date

from attento.miners.events.deduplication import deduplicate_events
from attento.miners.events.records import Event
from attento.nlp.models import TextModels


def make_event(row, name, day=1):
    return Event(f"e{row}", name, date(2031, 1, day), (row,), (), row, name)


def test_names_that_only_add_a_word_are_duplicates_and_keep_the_earliest_id():
    events = [make_event(2, "林岚陈舟宣布结婚"), make_event(1, "陈舟林岚正式宣布结婚")]
    (merged,) = deduplicate_events(events, TextModels())
    assert (merged.id, merged.name, merged.documents) == ("e1", "林岚陈舟宣布结婚", (1, 2))


def test_a_negation_or_another_day_is_not_a_duplicate():
    events = [
        make_event(1, "青岚市长宣布辞职"),
        make_event(2, "青岚市长宣布不辞职"),
        make_event(3, "青岚市长宣布辞职", day=9),
    ]
    assert deduplicate_events(events, TextModels()) == events
