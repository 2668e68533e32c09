from attento.linkers.categories import link_categories
from attento.linkers.category_classifier import classify_by_embedding
from attento.miners.categories import CategoryTree
from attento.miners.entities.listed import add_listed_entities
from attento.ontology.records import Document, Kind, Node
from attento.ontology.tables import OntologyTables
from tests.mining import MODELS, list_is_a_pairs, list_names, mine_test_concepts, prepare_test_corpus

DESKS = [
    "Acme Oak Writing Desk",
    "Birchy Pine Writing Desk",
    "Corva Ash Writing Desk",
    "Dunly Toy Writing Desk",
]


def link_desk_categories(directory, **lists):
    categories = ["Home > Office", "home>office", "Office", "Toys"]
    documents = [
        {"id": title[0], "title": title, "category": c} for title, c in zip(DESKS, categories, strict=True)
    ]
    prepared = prepare_test_corpus(directory, {"writing desk": DESKS}, documents, **lists)
    tables, tree = mine_test_concepts(prepared), CategoryTree.from_corpus(prepared.corpus)
    tables = add_listed_entities(tables, prepared.corpus, prepared.graph, tree)
    return tables + link_categories(tables, tree, set(), MODELS, MODELS.config.categories)


def test_a_concept_joins_the_deepest_category_with_enough_of_its_documents(tmp_path):
    tables = link_desk_categories(tmp_path)
    assert set(list_names(tables, Kind.CATEGORY)) == {"Home", "Office", "Toys"}
    assert {parent for child, parent in list_is_a_pairs(tables) if child == "writing desks"} == {"Office"}
    assert {("Office", "Home"), (DESKS[3], "Toys")} <= list_is_a_pairs(tables)


def test_listed_entities_merge_with_items_or_become_new_nodes(tmp_path):
    listed = tmp_path / "entities.csv"
    listed.write_text(
        f"name,aliases,concept\n{DESKS[0].lower()},the oaky,\nQuillstand,,writing desk\nAcme,,makers\n"
    )
    tables = link_desk_categories(tmp_path, entities=[listed])
    assert list_names(tables, Kind.ENTITY)[DESKS[0]].aliases == ("the oaky",)
    assert {("Quillstand", "writing desks"), ("Acme", "makers")} <= list_is_a_pairs(tables)
    assert len(list_names(tables, Kind.ENTITY)) == len(DESKS) + 2


def test_zero_shot_classifier_assigns_a_category_or_abstains():
    tree = CategoryTree([["Sport", "Tennis"], ["Sport", "Football"], ["Food", "Baking"]], [])
    titles = [
        "She wins the tennis final with an ace",
        "Baking sourdough bread index home",
        "Bond yields fall",
    ]
    predictions = classify_by_embedding([Document(title, title) for title in titles], tree, MODELS)
    assert [path for path, _ in predictions] == [("sport", "tennis"), ("food", "baking"), ()]


def test_mentioned_entity_needs_a_significant_category_ratio():
    paths = ["Sport"] * 4 + ["Health"] * 30
    documents = [Document(str(index), "", category=path) for index, path in enumerate(paths)]
    documents_by_node = {
        "a player": dict.fromkeys(range(4), 1),
        "a stadium's town": dict.fromkeys(range(4), 1),
        "named once": {0: 1},
        "a mayor": dict.fromkeys(range(4, 10), 1),
    }
    nodes = [Node(name, Kind.ENTITY, name) for name in documents_by_node]
    tables = OntologyTables(nodes, documents=documents, documents_by_node=documents_by_node)
    tree = CategoryTree([], paths)
    tables += link_categories(tables, tree, {"a stadium's town"}, MODELS, MODELS.config.categories)
    assert list_is_a_pairs(tables) == {("a player", "Sport")}
