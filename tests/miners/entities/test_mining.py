from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.config.entities import EntityConfig
from attento.nlp.en.entities.candidates import generate_candidates
from attento.nlp.en.entities.case_statistics import CaseStatistics
from attento.nlp.rules.entities import Passage
from attento.sources.concepts import compute_concept_id
from tests.miners.entities.logs import SHOP, make_click_rows, mine_entities

NEWS = [
    "Kenyan President Amara Okoro says that the harvest has failed in Tarnholm.",
    "President Okoro orders grain from the U.S. after talks with the World Grain Council.",
    "The World Grain Council (WGC) says that Kenya will need more help by March.",
    "The WGC meets officials of the United States in Tarnholm, and Amara Okoro attends.",
    "President of Chile Ines Valdora is re-elected after a close vote.",
    "Floods reach the city of Brenmouth as the Ministry of Health opens shelters.",
    "Rescuers are searching the city of Oskarby, and they say that floods are easing.",
    "Vice President Pavel Dunmor resigns, and Dunmor says that he will write a book.",
    "Rhea Tallis, a novelist, wins a prize that is worth little.",
    "A jury says that novelist Oren Maddick did not copy his plot.",
    "Fares are rising at carriers such as Norvair and Skylin, who blame the price of fuel.",
    "Police Say Emma Thornquist Was Not Driving The Stolen Truck",
    "Ten Reasons Why Your Garden Needs More Shade",
]


@pytest.fixture(scope="module")
def news():
    return mine_entities(documents=NEWS)


def test_names_exclude_person_titles_and_common_words(news):
    assert set(news.entities) == {
        *("Amara Okoro", "Ines Valdora", "Pavel Dunmor", "Rhea Tallis", "Oren Maddick", "Emma Thornquist"),
        *("Tarnholm", "Brenmouth", "Oskarby", "Kenya", "United States"),
        *("World Grain Council", "Norvair", "Skylin"),
    }


def test_variants_of_a_name_are_one_entity(news):
    assert news.entities["Amara Okoro"].aliases == ("Okoro",)
    assert news.entities["Amara Okoro"].spellings == ()
    assert news.entities["United States"].aliases == ("U.S.",)
    assert news.entities["World Grain Council"].aliases == ("WGC",)


def test_mentions_give_offsets_and_resolve_short_names(news):
    def list_mentions(row):
        return [
            (NEWS[row][m.start : m.end], news.names[m.entity], m.is_demonym)
            for m in news.open_entities.mentions[row]
        ]

    assert list_mentions(0) == [
        ("Kenyan", "Kenya", True),
        ("Amara Okoro", "Amara Okoro", False),
        ("Tarnholm", "Tarnholm", False),
    ]
    assert list_mentions(7)[1] == ("Dunmor", "Pavel Dunmor", False)


def test_locations_are_recognized(news):
    locations = {news.names[id_] for id_ in news.open_entities.location_ids}
    assert locations == {"Tarnholm", "Brenmouth", "Oskarby", "Kenya", "United States"}


def test_hearst_patterns_give_concepts_with_the_ids_of_query_concepts(news):
    members = {}
    for edge in news.open_entities.tables.edges:
        members.setdefault(news.names[edge.target], set()).add(news.names[edge.source])
    assert members == {
        "presidents": {"Amara Okoro", "Ines Valdora"},
        "cities": {"Brenmouth", "Oskarby"},
        "novelists": {"Rhea Tallis", "Oren Maddick"},
        "carriers": {"Norvair", "Skylin"},
        "countries": {"Kenya", "United States"},
    }
    assert news.names[compute_concept_id(("novelists",))] == "novelists"


def test_a_listed_entity_is_mentioned_and_not_duplicated():
    log = mine_entities(
        documents=NEWS, entities=[{"name": "Grain Council", "aliases": "World Grain Council"}]
    )
    assert "World Grain Council" not in log.entities
    assert log.names[log.open_entities.mentions[3][0].entity] == "Grain Council"


def test_a_shop_gives_its_searched_brands_and_nothing_that_it_lacks():
    assert set(mine_entities(make_click_rows(SHOP | {"zorbex drill": SHOP["hammer drill"]})).entities) == {
        "Brantwell",
        "Fen Valley",
    }


def test_a_film_log_gives_actors_and_characters_from_publishable_queries_only():
    films = [
        {
            "id": "1",
            "title": "The Salt Road",
            "text": "A smuggler named Corvin Dask crosses the desert alone.",
        },
        {"id": "2", "title": "The Salt Road: Night Caravan", "text": "Years later the old smuggler returns."},
        {"id": "3", "title": "The Glass Bell", "text": "A nun and her friend Ottoline Pryce ring for help."},
    ]
    rows = [
        {"query": query, "doc_id": film, "user": f"u{user}"}
        for query, film, user_count in [
            ("salt road corvin dask", "1", 2),
            ("helen lindqvist glass bell", "3", 2),
            ("glass bell review", "3", 2),
            ("night caravan", "2", 2),
            ("susan pemberton glass bell", "3", 1),
            ("martin thorsen", "2", 2),
        ]
        for user in range(user_count)
    ]
    log = mine_entities(rows, films)
    assert set(log.entities) == {"Corvin Dask", "Helen Lindqvist"}
    assert {frozenset((log.names[e.source], log.names[e.target])) for e in log.correlates} >= {
        frozenset(("Helen Lindqvist", "The Glass Bell"))
    }


def test_queries_alone_give_names_with_or_without_capitalization():
    queries = [
        *("Zelvora", "tickets for Zelvora", "helen lindqvist age", "flights to portugal"),
        *("Cheap Garden Chairs", "DOor HANGing TIps", "Weather tomorrow", "how to boil eggs"),
    ]
    rows = [{"query": query, "user": f"u{user}"} for query in queries for user in range(2)]
    assert set(mine_entities(rows).entities) == {"Zelvora", "Helen Lindqvist", "Portugal"}


def test_a_lower_case_query_takes_its_capitalization_from_the_clicked_title():
    pages = {
        "brenmouth tower": ["Brenmouth Tower - what to see and when you can visit"],
        "boil eggs": ["Boil Eggs - how to do it when you are in a hurry"],
    }
    assert set(mine_entities(make_click_rows(pages)).entities) == {"Brenmouth Tower"}


def test_chinese_names_need_no_capitalization():
    titles = [
        "歌手林晚舟在杭州宣布了巡演计划",
        "林晚舟回应退赛传闻：是因为受伤",
        "为什么林晚舟没有参加杭州的晚会？",
        "粉丝称林晚舟已回到家中",
        "专访林晚舟：写歌是我的生活",
        "电影《雾海孤灯》将在下月上映了",
        "《雾海孤灯》票房已破十亿",
    ]
    log = mine_entities(documents=titles)
    assert set(log.entities) == {"林晚舟", "杭州", "雾海孤灯"}
    assert [log.names[id_] for id_ in log.open_entities.location_ids] == ["杭州"]
    assert [titles[0][m.start : m.end] for m in log.open_entities.mentions[0]] == ["林晚舟", "杭州"]


WORDS = [
    "The",
    "of",
    "the",
    "and",
    "for",
    "on",
    "President",
    "Ada",
    "Obi",
    "U.S.",
    "van",
    "March",
    "Bank",
    "said",
    ",",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=14))
def test_a_candidate_is_the_text_at_its_offsets(words):
    text = " ".join(words)
    stats = CaseStatistics([text], EntityConfig().max_lower_case_ratio)
    for candidate in generate_candidates(Passage(0, text, False), stats):
        assert candidate.text == text[candidate.start : candidate.end] != ""


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=10), min_size=1, max_size=8))
def test_mentions_are_in_order_and_of_entities_that_exist(sentences):
    titles = [f"Reports say that {' '.join(words)} will answer later." for words in sentences]
    log = mine_entities(documents=titles)
    for mentions in log.open_entities.mentions.values():
        assert all(mention.entity in log.names for mention in mentions)
        assert all(first.end <= second.start for first, second in pairwise(mentions))
