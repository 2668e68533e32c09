"""The tagging application."""

from pathlib import Path

from attento.apps.application import Application, MinedTables
from attento.apps.graph_view import InMemoryGraphView
from attento.apps.stored_record import read_record, write_record
from attento.apps.tagging.records import DocumentInput
from attento.apps.tagging.tagger import Tagger, TaggingIndex
from attento.nlp.models import TextModels
from attento.ontology.records import Ontology


class TaggingApplication(Application[Tagger]):
    name = "tagging"
    version = 2

    def write_index(self, path: Path, published: Ontology, mined: MinedTables, models: TextModels) -> None:
        write_record(path, self.version, mined.tagging_index)

    def load_service(self, path: Path, models: TextModels) -> Tagger:
        return Tagger(read_record(path, self.version, TaggingIndex), models, models.config.tagging)

    def warm_up_service(self, service: Tagger, models: TextModels) -> None:
        text = service.build_sample_text()
        service.tag_documents([DocumentInput(title=text, text=text)], InMemoryGraphView({}, {}))
