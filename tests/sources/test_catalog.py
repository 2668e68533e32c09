import pytest

from attento.corpus.loading import load_corpus
from attento.ontology.records import Kind
from attento.sources.profile import SOURCE_PROFILES
from tests.mining import list_children, list_names, mine_test_concepts, prepare_corpus, prepare_test_corpus

GAMES = {
    "moon raiders 2": ["Moon Raiders 2", "Moon Raiders 2: Collector's Edition"],
    "moon radiers 2": ["Moon Raiders 2"],
    "mr2": ["Moon Raiders 2"],
    "moon raiders 3": ["Moon Raiders 2"],
    "moon raiders": ["Moon Raiders", "Moon Raiders 2", "Moon Raiders: The Dark Side"],
    "dead": ["Dead Calm", "Dead Reckoning"],
    "toaster": ["Dead Calm"],
    "the orchard": ["The Orchard", "The Orchard Gold Edition"],
}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return mine_test_concepts(prepare_test_corpus(tmp_path_factory.mktemp("games"), GAMES))


def test_variants_are_one_entity_with_several_documents(games):
    entities = list_names(games, Kind.ENTITY)
    assert sorted(entities) == [
        "Dead Calm",
        "Dead Reckoning",
        "Moon Raiders",
        "Moon Raiders 2",
        "Moon Raiders: The Dark Side",
        "The Orchard",
    ]
    assert len(games.documents_by_node[entities["Moon Raiders 2"].id]) == 2


def test_typos_and_initials_are_aliases_but_another_number_or_noise_click_is_not(games):
    sequel = list_names(games, Kind.ENTITY)["Moon Raiders 2"]
    assert set(sequel.aliases) == {"Moon Raiders 2: Collector's Edition", "moon radiers 2", "mr2"}
    assert sequel.spellings == ("moon radiers 2",)
    assert list_names(games, Kind.ENTITY)["Dead Calm"].aliases == ()


def test_a_franchise_is_a_concept_and_a_common_word_is_not(games):
    assert list(list_names(games)) == ["Moon Raiders"]
    assert list_children(games, "Moon Raiders") == {
        "Moon Raiders",
        "Moon Raiders 2",
        "Moon Raiders: The Dark Side",
    }


def test_homonyms_are_separate_entities_and_not_franchise_members(tmp_path):
    documents = [
        {"id": "1", "title": "Frost", "text": "The young queen Ysolde flees north."},
        {"id": "2", "title": "Frost", "text": "Three skiers are stranded on a chairlift."},
        {"id": "3", "title": "Frost 2", "text": "Years later, Ysolde hears a voice."},
    ]
    tables = mine_test_concepts(prepare_test_corpus(tmp_path, {}, documents))
    members = {edge.source for edge in tables.edges if edge.target == list_names(tables)["Frost"].id}
    assert sorted(row for member in members for row in tables.documents_by_node[member]) == [0, 2]
    assert sum(node.kind is Kind.ENTITY for node in tables.nodes) == 3


def test_a_number_or_a_word_for_an_installment_can_be_part_of_a_name(tmp_path):
    titles = ["Silly Season", "Silly Season 2", "Platform", "Platform 9", "Cold Courier", "The Orchard"]
    documents = [{"id": str(index), "title": title} for index, title in enumerate(titles)]
    assert list(list_names(mine_test_concepts(prepare_test_corpus(tmp_path, {}, documents)))) == [
        "Silly Season"
    ]


@pytest.mark.parametrize(
    ("profile", "titles"),
    [
        (SOURCE_PROFILES["products"], ["Acme 24 in. Oak Desk in White", "Acme Brass Floor Lamp with Shade"]),
        (SOURCE_PROFILES["products"], ["青岚 不锈钢 电热水壶 1.5升 白色", "青岚 陶瓷 马克杯 大容量 蓝色"]),
        (SOURCE_PROFILES["products"], ["Corva Ribbed Cotton Tank Top", "Acme 2 to 4 ft. Wall Shelf in Oak"]),
        (SOURCE_PROFILES["media"], ["The Orchard", "Moon Raiders: Dusk", "Cold Courier"]),
        (
            SOURCE_PROFILES["web"],
            ["How to Choose a Desk for a Small Room", "Council Says Bridge Will Reopen Soon"],
        ),
        (SOURCE_PROFILES["web"], ["青岚市地铁正式开通，首日客流破十万！", "省油的汽车有哪些？"]),
    ],
)
def test_profile_is_detected_from_titles(tmp_path, profile, titles):
    assert set(prepare_test_corpus(tmp_path, {"anything": titles}).profiles) == {profile}


def test_pages_from_many_hosts_are_not_a_catalog(tmp_path):
    rows = [f"oak desk,https://site{index}.example/oak-desk-{index}" for index in range(6)]
    (tmp_path / "log.csv").write_text("\n".join(["query,url", *rows]))
    assert set(prepare_corpus(load_corpus([tmp_path / "log.csv"])).profiles) == {SOURCE_PROFILES["web"]}
