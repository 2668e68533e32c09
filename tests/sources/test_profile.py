import pickle

import pytest

from attento.config.concepts import ConceptConfig
from attento.linkers.concepts import link_concepts
from attento.miners.concepts.mining import mine_concepts
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Kind
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.items import group_catalog_items
from attento.sources.concepts import Concept
from attento.sources.profile import SOURCE_PROFILES, SourceProfile
from attento.sources.validator import ConceptValidator
from tests.mining import CONFIG, MODELS, list_names, prepare_test_corpus

DESKS = ["Acme Oak Writing Desk", "Birchy Pine Writing Desk"]


class FurnitureProfile(SourceProfile):
    name = description = "furniture"
    has_descriptive_titles = True


class AcceptingValidator(ConceptValidator):
    def validate_phrase(self, phrase, query, titles):
        return phrase


class ForumProfile(SourceProfile):
    name = description = "forum"

    def get_validator_class(self):
        return AcceptingValidator


def mine_concept_names(directory, profile, config=CONFIG):
    prepared = prepare_test_corpus(directory, {"writing desk": DESKS})
    profiles = [profile] * len(DESKS)
    catalog = Catalog(group_catalog_items(prepared.corpus, prepared.graph, profiles), prepared.graph)
    concepts = mine_concepts(catalog, {}, None, MODELS, config, profiles).concepts
    return list(list_names(link_concepts(concepts, prepared.corpus, catalog, {}, MODELS, config)))


def test_title_attribute_selects_the_default_validator(tmp_path):
    assert mine_concept_names(tmp_path, FurnitureProfile()) == ["writing desks"]


def test_profile_supplies_its_validator(tmp_path):
    assert mine_concept_names(tmp_path, ForumProfile()) == ["writing desk"]


@pytest.mark.parametrize(
    ("profile", "overrides"),
    [(FurnitureProfile(), {"min_member_count": 3}), (ForumProfile(), {"min_user_count": 5})],
)
def test_min_support_is_read_from_the_config(tmp_path, profile, overrides):
    assert mine_concept_names(tmp_path, profile, ConceptConfig(**overrides)) == []


def test_pickling_preserves_profile_identity():
    assert all(pickle.loads(pickle.dumps(profile)) is profile for profile in SOURCE_PROFILES)


def test_node_id_keys_are_stable():
    profile = SOURCE_PROFILES["media"]
    assert Concept(("spy", "movies"), profile).id == compute_node_id(Kind.CONCEPT, "spy movie")
    franchise = Concept(("moon", "raider"), profile, franchise_title="Moon Raiders")
    assert franchise.id == compute_node_id(Kind.CONCEPT, "series moon raider")
