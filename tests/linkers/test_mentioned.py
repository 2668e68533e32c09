from attento.linkers.member_classifier import predict_membership
from attento.linkers.mentioned import link_mentioned_members
from attento.miners.concepts.mining import mine_concepts
from attento.miners.entities.mining import mine_open_entities
from tests.mining import CONFIG, MODELS, list_children, mine_test_concepts, prepare_test_corpus


def test_entity_joins_the_concept_whose_pages_repeatedly_mention_it(tmp_path):
    texts = {
        "The best hybrid cars for the city": "We liked the Torva Lumen, says our tester Pia Brandt.",
        "Which hybrid cars are the cheapest?": "Nothing beats the Torva Lumen, and Pia Brandt drove far.",
        "How to wash your car at home": "Ask Pia Brandt for a sponge.",
        "Why the ring road is closed": "A report by Pia Brandt.",
        "What is a roundabout for?": "We asked Pia Brandt again.",
    }
    documents = [
        {"id": str(index), "title": title, "text": text} for index, (title, text) in enumerate(texts.items())
    ]
    prepared = prepare_test_corpus(tmp_path, {"best hybrid cars": list(texts)[:2]}, documents)
    tables = mine_test_concepts(prepared)
    catalog, queries = prepared.catalog, prepared.navigational_queries
    entities = mine_open_entities(
        prepared.corpus, prepared.profiles, catalog, queries, tables, MODELS, MODELS.config.entities
    )
    tables += entities.tables
    concepts = mine_concepts(catalog, queries, None, MODELS, CONFIG).concepts
    tables += link_mentioned_members(concepts, entities, tables, prepared.graph, MODELS, CONFIG)
    assert list_children(tables, "hybrid cars") == {"Torva Lumen"}


def test_the_classifier_learns_from_enough_samples_and_abstains_on_few():
    samples, labels = [[1.0], [0.0]] * 40, [True, False] * 40
    high, low = predict_membership(samples, labels, [[1.0], [0.0]])
    assert high > 0.8 > 0.2 > low
    assert predict_membership(samples[:4], labels[:4], [[0.0]]).tolist() == [0.5]
