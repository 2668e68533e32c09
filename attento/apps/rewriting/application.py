"""The query rewriting application."""

from pathlib import Path

from attento.apps.application import Application, MinedTables
from attento.apps.rewriting.index import RewritingIndex, build_rewriting_index
from attento.apps.rewriting.ranking import train_ranker
from attento.apps.rewriting.rewriter import QueryRewriter
from attento.apps.stored_record import read_record, write_record
from attento.nlp.models import TextModels
from attento.ontology.records import Ontology


class RewritingApplication(Application[QueryRewriter]):
    name = "rewriting"
    version = 1

    def write_index(self, path: Path, published: Ontology, mined: MinedTables, models: TextModels) -> None:
        graph, config = mined.catalog.graph, models.config.rewriting
        index = build_rewriting_index(graph, mined.corpus.documents["text"].to_list(), config)
        write_record(path, self.version, train_ranker(index, graph, config))

    def load_service(self, path: Path, models: TextModels) -> QueryRewriter:
        return QueryRewriter(read_record(path, self.version, RewritingIndex), models.config.rewriting)

    def warm_up_service(self, service: QueryRewriter, models: TextModels) -> None:
        service.retrieve_documents("mispeled queries")  # Spelling correction loads the word frequencies.
