import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.miners.cluster import Cluster
from attento.miners.gctsp import mine_concepts, mine_events
from attento.nlp.models import TextModels

MODELS = TextModels()
HEADLINES = Cluster(
    (),
    (
        "Strong earthquake hits northern Chile, officials say",
        "Earthquake hits northern Chile: what we know so far",
        "Powerful earthquake hits northern Chile overnight",
    ),
)
EDGE_CASES = [
    Cluster((), ()),
    Cluster(("", "  "), ("\n",)),
    Cluster(("🎉🎉",), ("🎉",)),
    Cluster(("party 🎉 hats",), ("🎉 Party Hats 🎉",)),
    Cluster(("iphone 15 手机壳",), ("iPhone 15 手机壳 чехол",)),
    Cluster(("word",), ("word after word " * 3400,)),
    Cluster(("词",), ("很长的标题" * 4000,)),
    Cluster(("x" * 50_000,), ("(" * 500 + "a",)),
    Cluster(("猫\ud83d",), ("half a pair \ud83d",)),
    Cluster(("東京のホテル",), ("東京のおすすめホテル",)),
]


@pytest.mark.parametrize(
    ("query", "titles", "phrase"),
    [
        ("best espresso machines 2025", ("The 8 Best Espresso Machines, Tested",), "espresso machines"),
        (
            "cordles kettle",
            ("Acme 1.7 L Cordless Kettle in Steel", "Brio Glass Cordless Kettle"),
            "cordless kettle",
        ),
        ("good submarine movies on netflix", ("The Deep Run", "Silent Water"), "submarine movies"),
        ("best rain ponchos", (), "rain ponchos"),
        ("the deep run 2 full movie", ("The Deep Run",), ""),
        ("how to descale a kettle", ("How to Descale a Kettle | Home Tips",), ""),
        ("省油的汽车有哪些", ("省油的汽车排行榜 汽车频道",), "省油的汽车"),
        ("省油 的 汽车 有哪些", ("省油 的 汽车 排行 榜 汽车 频道",), "省油的汽车"),
        ("электрические чайники", ("Лучшие электрические чайники года",), "электрические чайники"),
    ],
)
def test_concepts(query, titles, phrase):
    [concept] = mine_concepts([Cluster((query,), titles)], MODELS)
    assert concept.phrase == phrase
    assert (concept.confidence > 0) == bool(phrase)


def test_titles_override_the_word_order_of_the_query():
    titles = tuple(
        f"{brand} 6 ft. Plastic Garden Shed in Green" for brand in ("Acme", "Brio", "Corda", "Dunn")
    )
    assert (
        mine_concepts([Cluster(("garden plastic shed",), titles)], MODELS)[0].phrase == "plastic garden shed"
    )


def test_an_event_is_named_from_what_its_headlines_share():
    [event] = mine_events([HEADLINES], MODELS)
    assert "earthquake hits northern chile" in event.phrase.lower()
    assert len(event.phrase.split()) <= 6
    assert "hits" in event.triggers


def test_elements_come_from_the_whole_title_though_the_name_is_shorter():
    title = "The city council approves a new tram line, after Maria Olsen resigned as mayor in Bergen."
    [event] = mine_events([Cluster((), (title,))], MODELS)
    assert event.phrase == "The city council approves a new tram line"
    assert "resigned" in event.triggers
    assert "Maria Olsen" in event.entities
    assert any("Bergen" in location for location in event.locations)


def test_a_chinese_event():
    [event] = mine_events(
        [Cluster(("青州货车起火",), ("突发！一辆货车在青州高速公路起火，消防员赶到现场",))], MODELS
    )
    assert event.phrase == "一辆货车在青州高速公路起火"
    assert "起火" in event.triggers


def test_a_script_with_no_model_gets_a_name_and_no_elements():
    [event] = mine_events(
        [Cluster(("пожар на складе",), ("Новости: на складе в Туле потушили пожар",))], MODELS
    )
    assert event.phrase == "на складе в Туле потушили пожар"
    assert event[2:] == ((), (), ())


@pytest.mark.parametrize("mine", [mine_concepts, mine_events])
def test_edge_cases_yield_short_phrases(mine):
    phrases = [result.phrase for result in mine(EDGE_CASES, MODELS)]
    assert phrases[:3] == ["", "", ""]
    assert max(map(len, phrases)) < 200


FRAGMENTS = [
    *' \t-,.("猫的é🎉ß\u200b\x00Ａи',
    "red kites",
    "best",
    "U.S.",
    "opens",
    "'s",
    "3.5",
    "品种",
    "e\u0301",
]
TEXTS = st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join), max_size=3).map(tuple)


@settings(max_examples=40)
@given(st.lists(st.builds(Cluster, TEXTS, TEXTS), min_size=1, max_size=4))
def test_a_result_is_independent_of_its_batch(clusters):
    for mine in (mine_concepts, mine_events):
        assert mine([HEADLINES, *clusters], MODELS)[1:] == [
            mine([cluster], MODELS)[0] for cluster in clusters
        ]
    for cluster, event in zip(clusters, mine_events(clusters, MODELS), strict=True):
        for name in (*event.triggers, *event.entities, *event.locations):
            assert any(name in text for text in cluster.titles + cluster.queries)
