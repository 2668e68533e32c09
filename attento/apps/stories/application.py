"""The story tree application."""

from pathlib import Path

from attento.apps.application import Application, MinedTables
from attento.apps.index_file import IndexFile, write_index
from attento.apps.stories.index import StoryIndex
from attento.apps.stories.index_builder import build_story_arrays
from attento.apps.stories.tree_builder import StoryTreeBuilder
from attento.nlp.models import TextModels
from attento.ontology.records import Ontology


class StoryApplication(Application[StoryTreeBuilder]):
    name = "stories"
    version = 1

    def write_index(self, path: Path, published: Ontology, mined: MinedTables, models: TextModels) -> None:
        write_index(path, self.version, build_story_arrays(published, models))

    def load_service(self, path: Path, models: TextModels) -> StoryTreeBuilder:
        return StoryTreeBuilder(StoryIndex(IndexFile(path, self.version)), models.config.stories)
