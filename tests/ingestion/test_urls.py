import random

import pytest

from attento.ingestion.cleaning.urls import clean_url


@pytest.mark.parametrize(
    "parameter",
    [
        "key=ABC-1",
        "key=install",
        "ref=A100",
        "ref=2125550188",
        "ref=blue-tent",
        "track=7",
        "track_id=31",
        "source=12",
        "src=intro.md",
        "from=1990",
        "term=fall2031",
        "sid=4711",
        "qid=88",
        "pk=5",
        "author=woolf",
        "headphones=wired",
        "campaign_id=9",
        "returns=policy",
    ],
)
def test_parameter_that_may_identify_the_page_is_retained(parameter):
    assert clean_url(f"https://a.example/view?{parameter}") == f"https://a.example/view?{parameter}"


@pytest.mark.parametrize(
    "parameter",
    [
        "ref=newsletter",
        "ref=sr_1_3",
        "ref=news.example.com",
        "ref=https%3A%2F%2Fb.example",
        "track=email",
        "source=google",
        "from=homepage",
        "key=my+secret",
        "login=ivarga",
        "from=2125550188",
        "sid=ab12cd",
        "qid=1706711400",
        "utm_source=x",
        "pk_campaign=x",
        "gclid=1",
        "PHPSESSID=1",
        "auth_code=1",
        "api_key=1",
        "user_id=7",
        "phone=1",
        "q=tent",
        "searchTerm=tent",
        "return_to=%2Fcart",
    ],
)
def test_tracking_session_and_search_parameters_are_removed(parameter):
    assert clean_url(f"https://a.example/view?id=1&{parameter}") == "https://a.example/view?id=1"


def test_cleaning_is_idempotent_and_ignores_parameter_order():
    rng = random.Random(0)
    names, values = (
        ["key", "ref", "id", "q", "sid", "track", "utm_x", "v"],
        ["1", "ABC-2", "a+b", "email", "%40", "x/y"],
    )
    for _ in range(200):
        pairs = [f"{rng.choice(names)}={rng.choice(values)}" for _ in range(rng.randrange(5))]
        cleaned = clean_url("https://a.example/p?" + "&".join(pairs))
        assert clean_url(cleaned) == cleaned == clean_url("https://a.example/p?" + "&".join(reversed(pairs)))
