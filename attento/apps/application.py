"""The `Application` interface: an index that each build writes, and a service that answers from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from attento.nlp.models import TextModels
from attento.ontology.records import Ontology
from attento.registry import Registry

if TYPE_CHECKING:
    from attento.apps.tagging.tagger import TaggingIndex
    from attento.corpus.tables import Corpus
    from attento.ontology.tables import OntologyTables
    from attento.sources.catalog.index import Catalog
    from attento.sources.catalog.navigational_queries import NavigationalQuery
    from attento.sources.profile import SourceProfile

Service = TypeVar("Service", covariant=True)


@dataclass(frozen=True)
class MinedTables:
    """The output of mining, before corrections."""

    corpus: "Corpus"
    profiles: Sequence["SourceProfile"]
    catalog: "Catalog"
    navigational_queries: dict[int, "NavigationalQuery"]
    ontology: "OntologyTables"
    tagging_index: "TaggingIndex"
    """Built during mining, since it tags the stored documents."""


class Application(ABC, Generic[Service]):
    name: str
    """The name in the registry, and the file name of the index."""

    @abstractmethod
    def write_index(self, path: Path, published: Ontology, mined: MinedTables, models: TextModels) -> None:
        """Replace the file at `path` atomically. `published` is the ontology after corrections."""

    @abstractmethod
    def load_service(self, path: Path, models: TextModels) -> Service: ...

    def warm_up_service(self, service: Any, models: TextModels) -> None:
        """Load what `service` would load in its first request. A server calls it before it reports ready."""


APPLICATIONS: Registry[Application[Any]] = Registry(
    "attento.applications",
    {
        "rewriting": "attento.apps.rewriting.application:RewritingApplication",
        "keywords": "attento.apps.keywords.application:KeywordApplication",
        "stories": "attento.apps.stories.application:StoryApplication",
        "recommendation": "attento.apps.recommendation.application:RecommendationApplication",
        "tagging": "attento.apps.tagging.application:TaggingApplication",
    },
)
