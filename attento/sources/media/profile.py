"""The profile of media catalogs."""

from collections.abc import Sequence
from statistics import fmean, median

from attento.config.concepts import SourceConfig
from attento.sources.profile import DocumentSample, SourceProfile

_MAX_NAME_LENGTH = 7


class MediaProfile(SourceProfile):
    name = "media"
    description = "a media catalog"
    has_name_titles = True

    def matches_collection(self, samples: Sequence[DocumentSample], config: SourceConfig) -> bool:
        names = (
            language.concept_rules.is_name_title(title, tokens) for title, tokens, _, language in samples
        )
        median_length = median(len(sample.tokens) for sample in samples)
        return fmean(names) >= config.min_name_ratio and median_length <= _MAX_NAME_LENGTH
