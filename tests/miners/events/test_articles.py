import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.miners.events.mining import select_articles
from attento.nlp.models import TextModels


@pytest.mark.parametrize(
    "title",
    [
        "Norvik Motors recalls 40,000 electric cars",
        "Mayor Of Valmora Resigns Over Harbour Contract",
        "12 miners rescued after tunnel collapse in Chile",
        "WHO declares an end to the cholera outbreak in Valmora.",
        "星河汽车宣布召回四万辆电动车",
    ],
)
def test_a_news_title_is_selected_with_or_without_a_date(title):
    assert select_articles([title, title], {0: True, 1: False}, TextModels()) == {0, 1}


@pytest.mark.parametrize(
    "title",
    [
        "10 cheap hotels in Rome",
        "A List of Prizes That Valmora Has Won",
        "The Best Rain Jackets of the Year",
        "How to prepare for an earthquake",
        "Why you should replace your tyres",
        "Should Valmora ban cars?",
        "Norvik E4 review: a quiet car",
        "Valmora",
        "地震来了怎么办",
        "十大省油的汽车排行榜",
    ],
)
def test_a_list_a_guide_or_a_name_is_rejected_even_with_a_date(title):
    assert select_articles([title, title], {0: True, 1: False}, TextModels()) == set()


@settings(max_examples=40)
@given(st.text(min_size=1, max_size=60).filter(str.strip), st.booleans())
def test_any_title_can_be_classified(title, is_dated):
    assert select_articles([title], {0: is_dated}, TextModels()) <= {0}
