"""The profile of web pages and news articles."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from attento.config.concepts import SourceConfig
from attento.nlp.patterns import get_seed_patterns
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.sources.profile import DocumentSample, SourceProfile

_HOST = re.compile(r"(?:\w+://)?(?:www\.)?([^/]+\.[^/]+)")
_MIN_HOST_COUNT = 5
_MIN_SENTENCE_LENGTH = 5


class WebProfile(SourceProfile):
    name = "web"
    description = "web pages, which only mention entities"

    def matches_collection(self, samples: Sequence[DocumentSample], config: SourceConfig) -> bool:
        hosts = Counter(host[1] for sample in samples if (host := _HOST.match(sample.url or "")))
        if len(hosts) >= _MIN_HOST_COUNT and 2 * max(hosts.values()) < hosts.total():
            return True
        prefixes = get_concept_lexicon().page_title_prefixes | {prefix for prefix, _ in get_seed_patterns()}
        sentence_ratio = fmean(
            len(tokens) > 2
            if tokens[:2] in prefixes or tokens[:1] in prefixes
            else len(tokens) >= _MIN_SENTENCE_LENGTH
            and language.concept_rules.is_sentence_title(title, tokens)
            for title, tokens, _, language in samples
        )
        return sentence_ratio >= config.min_sentence_ratio
