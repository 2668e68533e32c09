import pytest

from attento.nlp.en.event_words import NEWS_VERBS
from attento.nlp.en.verbs import lemmatize_verb, to_past_participle, to_third_person


@pytest.mark.parametrize(
    ("form", "base"),
    [("banned", "ban"), ("planning", "plan"), ("stated", "state"), ("sworn", "swear"), ("dies", "die")],
)
def test_a_form_gives_its_base(form, base):
    assert lemmatize_verb(form) == base


def test_the_forms_of_every_news_verb_lead_back_to_it():
    forms = {form(verb): verb for verb in NEWS_VERBS for form in (to_third_person, to_past_participle)}
    assert {form: lemmatize_verb(form) for form, verb in forms.items() if lemmatize_verb(form) != verb} == {}
