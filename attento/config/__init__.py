"""The configuration: general settings, and a section for each stage."""

import re

from pydantic import Field, field_validator

from attento.config.concepts import CategoryConfig, ConceptConfig, SourceConfig
from attento.config.corpus import CorpusConfig
from attento.config.entities import ClusteringConfig, CorrelationConfig, EntityConfig
from attento.config.events import EventConfig
from attento.config.keywords import KeywordConfig
from attento.config.recommendation import RecommendationConfig
from attento.config.rewriting import RewritingConfig
from attento.config.section import Section
from attento.config.stories import StoryConfig
from attento.config.tagging import TaggingConfig

AUTO = "auto"


class Config(Section):
    language: str = Field(default=AUTO, description="The language whose rules and encoder mine every text")
    source_profile: str = Field(default=AUTO, description="The source profile of every document")
    encoder: str = Field(default=AUTO, description="The model that embeds texts")
    device: str = Field(default=AUTO, description="Where the encoder runs: cpu, mps, cuda or cuda:N")

    corpus: CorpusConfig = CorpusConfig()
    sources: SourceConfig = SourceConfig()
    concepts: ConceptConfig = ConceptConfig()
    entities: EntityConfig = EntityConfig()
    events: EventConfig = EventConfig()
    clustering: ClusteringConfig = ClusteringConfig()
    correlation: CorrelationConfig = CorrelationConfig()
    categories: CategoryConfig = CategoryConfig()
    tagging: TaggingConfig = TaggingConfig()
    rewriting: RewritingConfig = RewritingConfig()
    keywords: KeywordConfig = KeywordConfig()
    stories: StoryConfig = StoryConfig()
    recommendation: RecommendationConfig = RecommendationConfig()

    @field_validator("device")
    @classmethod
    def _check_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]+)?", device.lower()):
            raise ValueError("choose from auto, cpu, mps, cuda, cuda:N")
        return device.lower()
