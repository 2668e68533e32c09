from datetime import date

import pytest

from attento.corpus.loading import load_corpus
from attento.nlp.languages import detect_language
from attento.nlp.models import TextModels
from attento.ontology.records import Kind
from attento.pipeline import mine_ontology
from tests.mining import list_names


@pytest.mark.parametrize("query", ["valmora mayor resigns", "chile earthquake", "星河汽车降价", "临江下雪了"])
def test_a_query_with_an_event_word_is_an_event_query(query):
    assert detect_language(query).event_rules.is_event_query(query, is_bursty=False)


@pytest.mark.parametrize("query", ["ana ruiz", "how to survive an earthquake", "所罗门", "星河汽车参数"])
def test_a_bare_name_or_a_how_to_is_rejected_even_in_a_burst(query):
    assert not detect_language(query).event_rules.is_event_query(query, is_bursty=True)


def test_in_a_log_of_queries_alone_only_a_burst_is_an_event(tmp_path):
    rows = [f"2031-03-{day:02},u{day},fire pit" for day in range(1, 29)]
    rows += [f"2031-03-{day:02},v{day},weather" for day in range(1, 29)]
    rows += [f"2031-03-{14 + user % 2},w{user},Valmora mayor resigns" for user in range(8)]
    (tmp_path / "log.csv").write_text("\n".join(["time,user,query", *rows]))
    mined, _ = mine_ontology(load_corpus([tmp_path / "log.csv"]), TextModels())
    events = list_names(mined.ontology, Kind.EVENT)
    assert {name: event.time for name, event in events.items()} == {
        "Valmora mayor resigns": date(2031, 3, 14)
    }
