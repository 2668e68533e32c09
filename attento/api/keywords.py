"""Keyword suggestions."""

from attento.api.indexes import IndexCache
from attento.apps.keywords.application import KeywordApplication
from attento.apps.keywords.suggester import Keyword
from attento.cypher.queries.paging import Page
from attento.cypher.queries.reader import Reader

__all__ = ["Keyword", "suggest_keywords"]


def suggest_keywords(reader: Reader, indexes: IndexCache, seed: str, page: Page) -> list[Keyword]:
    suggester = indexes.get_service(KeywordApplication())
    with indexes.translate_errors(KeywordApplication.name):
        return suggester.suggest_keywords(reader, seed, page.first + page.offset)[page.slice]
