"""The recommendation application."""

from pathlib import Path

from attento.apps.application import Application, MinedTables
from attento.apps.recommendation.index import RecommendationIndex, build_recommendation_index
from attento.apps.stored_record import read_record, write_record
from attento.nlp.models import TextModels
from attento.ontology.records import Ontology


class RecommendationApplication(Application[RecommendationIndex]):
    name = "recommendation"
    version = 1

    def write_index(self, path: Path, published: Ontology, mined: MinedTables, models: TextModels) -> None:
        index = build_recommendation_index(published, mined.profiles, models, models.config.recommendation)
        write_record(path, self.version, index)

    def load_service(self, path: Path, models: TextModels) -> RecommendationIndex:
        return read_record(path, self.version, RecommendationIndex)

    def warm_up_service(self, service: RecommendationIndex, models: TextModels) -> None:
        (embedding,) = service.encoder.embed_documents([self.name], [""], models)
        service.find_nearest(embedding, 1)
        service.get_coverage("")
