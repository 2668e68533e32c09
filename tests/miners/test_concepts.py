import networkx as nx
import pytest

from attento.corpus.loading import load_corpus
from tests.mining import (
    list_children,
    list_is_a_pairs,
    list_names,
    mine_test_concepts,
    prepare_corpus,
    prepare_test_corpus,
)

OAK = ["Acme 48 in. Oak Writing Desk in Honey", "Birchy 48 in. Oak Writing Desk with Drawer"]
WIDE = ["Acme 60 in. Oak Writing Desk", "Corva 60 in. Pine Writing Desk"]
STANDING = ["Corva Electric Standing Desk", "Dunly Manual Standing Desk (2-Pack)"]
LAMPS = ["Acme Brass Desk Lamp", "Corva LED Desk Lamp for Writing"]
SHOP = {
    "writing desk": [*OAK, LAMPS[1]],
    "writting desks": WIDE,
    "oak writing desk": OAK,
    "writing desk oak": OAK,
    "48 inch writing desk": OAK,
    "60 in writing desk": WIDE,
    "standing desk": STANDING,
    "desk lamp": LAMPS,
    "acme": [OAK[0], WIDE[0], LAMPS[0]],
    "lawn mower": [OAK[0], LAMPS[0]],
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    documents = [{"id": "x1", "title": "Elmet Walnut Writing Desk"}, {"id": "x2", "title": OAK[0]}]
    return mine_test_concepts(prepare_test_corpus(tmp_path_factory.mktemp("shop"), SHOP, documents))


def test_only_product_types_become_concepts(shop):
    assert set(list_names(shop)) == {
        "writing desks", "oak writing desks", "48 inch writing desks", "60 inch writing desks",
        "standing desks", "desk lamps", "desks",
    }  # fmt: skip


def test_plurals_typos_and_word_order_are_aliases(shop):
    assert set(list_names(shop)["writing desks"].aliases) == {"writing desk", "writting desks"}
    assert set(list_names(shop)["oak writing desks"].aliases) == {"oak writing desk", "writing desk oak"}


def test_members_need_the_head_noun_but_no_click(shop):
    members = list_children(shop, "writing desks")
    assert "Elmet Walnut Writing Desk" in members
    assert LAMPS[1] not in members


def test_the_hierarchy_is_transitively_reduced(shop):
    concepts = nx.DiGraph(edge for edge in list_is_a_pairs(shop) if edge[0] in list_names(shop))
    assert nx.has_path(concepts, "oak writing desks", "desks")
    assert set(nx.transitive_reduction(concepts).edges) == set(concepts.edges)


def test_every_edge_has_a_score_and_evidence(shop):
    assert all(0 < edge.score <= 1 and ": " in edge.evidence for edge in shop.edges)


def test_media_genres_become_concepts(tmp_path):
    plots = {
        "The Ledger": "A spy returns.", "Courier": "A porter turns spy.", "The Drop": "A spy runs.",
        "The Loop": "Time travel traps a town.", "Ferry": "A time travel voyage.",
        "Letters": "Time travel by post.", "Boyhood Days": "A boy grows.", "The Vault": "A heist.",
    }  # fmt: skip
    titles = list(plots)
    clicks = {
        "spy movies": titles[:3],
        "best spy movies on telly": titles[:3],
        "movies about time travel": titles[3:6],
        "boyhood days movies": titles[5:],
        "vault movies": titles[5:],
        "western movies": titles[2:5],
        "the ledger 2 full movie in french": titles[:3],
        "movies like the ledger": titles[:3],
    }
    documents = [
        {"id": str(index), "title": title, "text": plots[title]} for index, title in enumerate(titles)
    ]
    tables = mine_test_concepts(prepare_test_corpus(tmp_path, clicks, documents))
    assert set(list_names(tables)) == {"spy movies", "movies about time travel", "movies"}
    assert list_children(tables, "movies") == {"spy movies", "movies about time travel"}
    assert list_children(tables, "spy movies") == set(titles[:3])


def test_pages_in_both_languages(tmp_path):
    clicks = {
        "best hybrid cars": ["The 9 best hybrid cars of the year"],
        "hybird cars": ["The 9 best hybrid cars of the year"],
        "top family cars 2026": ["Which family cars are the safest?"],
        "how to wash a car": ["How to wash your car at home"],
        "mayor resigns": ["Mayor resigns after the budget vote"],
        "省油的汽车有哪些": ["省油的汽车有哪些？这五款值得看"],
        "家用汽车推荐": ["家用汽车推荐：空间大的都在这里了"],
        "汽车怎么洗": ["汽车怎么洗才不伤漆？"],
    }
    tables = mine_test_concepts(prepare_test_corpus(tmp_path, clicks))
    assert list_is_a_pairs(tables) == {
        ("hybrid cars", "cars"),
        ("family cars", "cars"),
        ("省油的汽车", "汽车"),
        ("家用汽车", "汽车"),
    }
    assert len(list_names(tables)) == 6
    assert "hybird cars" in list_names(tables)["hybrid cars"].spellings


def test_query_only_log_requires_two_users(tmp_path):
    rows = ["a,best hybrid cars", "b,best hybrid cars", "a,best hybrib cars", "c,best hybrib cars"]
    (tmp_path / "log.csv").write_text("\n".join(["user,query", *rows, *["c,best divorce lawyers"] * 5]))
    tables = mine_test_concepts(prepare_corpus(load_corpus([tmp_path / "log.csv"])))
    assert list(list_names(tables)) == ["hybrid cars"]


def test_a_learned_phrase_counts_only_if_the_catalog_validates_it(tmp_path):
    prepared = prepare_test_corpus(tmp_path, {"something to stand at": STANDING, "office stuff": LAMPS})
    tables = mine_test_concepts(prepared, lambda clusters: ["standing desk"] * len(clusters))
    assert {name: node.aliases for name, node in list_names(tables).items()} == {"standing desks": ()}


def test_categories_and_negations_exclude_homonyms(tmp_path):
    categories = {
        "Acme Salted Butter": "Dairy > Butter",
        "Corva Sweet Butter": "Dairy > Butter",
        "Dunly Whipped Butter": "Dairy > Butter",
        "Acme Crunchy Peanut Butter": "Pantry > Spreads",
        "Acme Leather Belt": "Belts",
        "Corva Leather Belt": "Belts",
        "Dunly Faux Leather Belt": "Belts",
        "Acme A-Line Skirt": "Skirts",
        "Corva A-Line Skirt": "Skirts",
    }
    titles = list(categories)
    documents = [{"id": title, "title": title, "category": path} for title, path in categories.items()]
    clicks = {"butter": titles[:2], "leather belt": titles[4:7], "a line skirt": titles[7:]}
    tables = mine_test_concepts(prepare_test_corpus(tmp_path, clicks, documents))
    assert list_children(tables, "butter") == set(titles[:3])
    assert list_children(tables, "leather belts") == set(titles[4:6])
    assert list_children(tables, "a line skirts") == set(titles[7:])


def test_a_chinese_shop_title_has_its_noun_anywhere(tmp_path):
    phones = ["青岚 X1 拍照手机 256GB", "青岚 X2 智能手机 黑色"]
    cases = ["青岚 X1 手机壳 硅胶", "墨川适用青岚 X2 手机壳 磨砂"]
    shoes = ["墨川跑步鞋女夏季 网面", "白汀 3 跑步鞋女 减震"]
    clicks = {"青岚手机": phones + cases[:1], "墨川手机": phones, "手机壳": cases, "跑步鞋女": shoes}
    tables = mine_test_concepts(prepare_test_corpus(tmp_path, clicks))
    assert list_children(tables, "青岚手机") == set(phones)
    assert list_children(tables, "手机壳") == set(cases)
    assert list_children(tables, "女跑步鞋") == set(shoes)
