from datetime import date

from attento.config.events import EventConfig
from attento.miners.events.mining import mine_events
from attento.ontology.records import Kind
from tests.mining import list_names, prepare_test_corpus
from tests.news_fixtures import (
    CURFEWS,
    STORM,
    get_events_by_title,
    get_involved_nodes,
    make_dated_documents,
    mine_news,
)

FIRST = ("2031-03-01", "Norvik Motors recalls 40,000 electric cars over a brake fault")
SECOND = ("2031-03-02", "Brake fault forces Norvik Motors to recall 40,000 electric cars")


def test_articles_close_in_time_are_one_event_that_keeps_the_id_of_the_earliest(tmp_path):
    original = get_events_by_title(mine_news(tmp_path, make_dated_documents(STORM, [FIRST])))[FIRST[1]]
    events = get_events_by_title(mine_news(tmp_path, make_dated_documents(STORM, [FIRST, SECOND])))
    assert events[FIRST[1]] == events[SECOND[1]]
    assert (events[SECOND[1]].id, events[SECOND[1]].time) == (original.id, date(2031, 3, 1))


def test_the_same_words_months_later_are_another_event(tmp_path):
    events = get_events_by_title(
        mine_news(tmp_path, make_dated_documents(STORM, [FIRST, ("2031-09-01", SECOND[1])]))
    )
    assert events[FIRST[1]].id != events[SECOND[1]].id


def test_a_title_with_another_name_or_number_is_another_event(tmp_path):
    case_counts = [(f"2031-05-0{day}", f"Kenya reports {day * 311} new cases of cholera.") for day in (1, 2)]
    events = get_events_by_title(mine_news(tmp_path, make_dated_documents(CURFEWS, case_counts)))
    assert len({event.id for event in events.values()}) == len(CURFEWS) + 2


def test_an_event_involves_its_subject_location_and_trigger_but_not_its_source(tmp_path):
    strike = ("2031-08-01", "Workers at Norvik Motors block a motorway in Portugal, according to Reuters.")
    ontology = mine_news(tmp_path, make_dated_documents(CURFEWS, [strike]))
    assert get_involved_nodes(ontology, get_events_by_title(ontology)[strike[1]]) == {
        ("entity", "Norvik Motors"),
        ("location", "Portugal"),
        ("trigger", "block"),
    }


def test_a_query_groups_its_articles_and_is_an_alias_of_their_event(tmp_path):
    titles = ["Valmora mayor resigns over harbour contract", "Mayor of Valmora resigns after harbour inquiry"]
    clicks = {
        "valmora mayor resigns": [*titles, "The 10 best beaches to visit in Valmora"],
        "how to resign politely": ["How to resign without burning your bridges"],
    }
    ontology = mine_news(tmp_path, clicks=clicks)
    (event,) = list_names(ontology, Kind.EVENT).values()
    assert event.aliases == ("valmora mayor resigns",)
    assert set(get_events_by_title(ontology)) == set(titles)


def test_a_catalog_makes_no_event_and_loads_no_model(tmp_path):
    prepared = prepare_test_corpus(
        tmp_path, {"fire pit": ["Acme 30 in. Steel Fire Pit", "Acme 24 in. Stone Fire Pit"]}
    )
    assert (
        mine_events(prepared.corpus, prepared.graph, prepared.profiles, [], None, None, EventConfig()) == []
    )
