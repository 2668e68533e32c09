"""Detection of the source profile of each document."""

from collections import defaultdict

from attento.config import AUTO
from attento.config.concepts import SourceConfig
from attento.corpus.click_graph import ClickGraph
from attento.corpus.tables import Corpus
from attento.nlp.models import TextModels
from attento.sources.profile import SOURCE_PROFILES, DocumentSample, SourceProfile, get_source_profile

_MAX_SAMPLE_COUNT = 2_000
_MIN_GROUP_TITLES = 15


def detect_source_profiles(
    corpus: Corpus, graph: ClickGraph, models: TextModels, config: SourceConfig, profile_name: str = AUTO
) -> list[SourceProfile]:
    """Files that share documents are classified together, and very small groups with their source."""
    if profile_name != AUTO:
        return [SOURCE_PROFILES[profile_name]] * len(graph.titles)
    groups, sources, urls = (corpus.documents[column].to_list() for column in ("file_group", "source", "url"))
    default, titles = get_source_profile(), graph.titles

    def classify_collection(documents: list[int]) -> SourceProfile:
        samples = [
            DocumentSample(
                titles[row], graph.title_tokens[row], urls[row], models.detect_language(titles[row])
            )
            for row in documents[:: len(documents) // _MAX_SAMPLE_COUNT + 1]
        ]
        matches = (profile for profile in SOURCE_PROFILES if profile.matches_collection(samples, config))
        return next(matches, default)

    def classify_collections(keys: list[str], min_title_count: int) -> dict[str, SourceProfile]:
        collections: dict[str, list[int]] = defaultdict(list)
        for document, key in enumerate(keys):
            if graph.title_tokens[document]:
                collections[key].append(document)
        keys = [key for key, rows in collections.items() if len(rows) >= min_title_count]
        return {key: classify_collection(collections[key]) for key in keys}

    by_group, by_source = classify_collections(groups, _MIN_GROUP_TITLES), classify_collections(sources, 1)
    return [by_group.get(group) or by_source.get(sources[row], default) for row, group in enumerate(groups)]
