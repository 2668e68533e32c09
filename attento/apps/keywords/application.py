"""The keyword suggestion application."""

from pathlib import Path

from attento.apps.application import Application, MinedTables
from attento.apps.index_file import IndexFile, write_index
from attento.apps.keywords.index import KeywordIndex
from attento.apps.keywords.index_builder import build_keyword_arrays
from attento.apps.keywords.suggester import KeywordSuggester
from attento.nlp.models import TextModels
from attento.ontology.records import Ontology


class KeywordApplication(Application[KeywordSuggester]):
    name = "keywords"
    version = 1

    def write_index(self, path: Path, published: Ontology, mined: MinedTables, models: TextModels) -> None:
        write_index(path, self.version, build_keyword_arrays(published, mined, models.config.keywords))

    def load_service(self, path: Path, models: TextModels) -> KeywordSuggester:
        return KeywordSuggester(KeywordIndex(IndexFile(path, self.version)), models.config.keywords)
