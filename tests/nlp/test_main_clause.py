import pytest

from attento.nlp.en.main_clause import extract_main_clause
from attento.nlp.models import TextModels


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        (
            "Norway opens the longest road tunnel in the region, ending years of work. Cars may pass.",
            "Norway opens the longest road tunnel in the region",
        ),
        (
            "In response to the floods, the government declares a state of emergency.",
            "The government declares a state of emergency",
        ),
        (
            "Maria Olsen, who led the city for twelve years, announces her resignation.",
            "Maria Olsen announces her resignation",
        ),
        ("The court does not approve the merger.", "The court does not approve the merger"),
        ("Ferry strike", "Ferry strike"),
    ],
)
def test_a_sentence_is_shortened_to_a_complete_clause(sentence, name):
    assert extract_main_clause(sentence, next(TextModels().parse_texts([sentence], "en"))) == name
