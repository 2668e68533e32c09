"""Leave-one-out training of the event and topic matchers on the graph's news articles."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from attento.apps.tagging.event_topic_index import EventTopicIndex
from attento.apps.tagging.matching import FeatureExtractor, Lead
from attento.numeric.arrays import Array
from attento.numeric.mlp import Mlp
from attento.numeric.sparse import get_row

_WORD_RETENTION_RANGE = 0.35, 0.8
_MAX_INSERTED_WORDS = 3


def train_matchers(extractor: FeatureExtractor, entity_ids: Sequence[Collection[str]]) -> EventTopicIndex:
    """Return `extractor.index` with its matchers. `entity_ids` has the entities in each event's articles."""
    index, config, rng = extractor.index, extractor.config, random.Random(0)
    if len(index.articles) < config.min_class_samples:
        return index
    has_sibling = np.bincount(index.article_events)[index.article_events] > 1
    order = sorted(range(len(index.articles)), key=lambda article: (not has_sibling[article], rng.random()))
    articles = order[: config.max_training_articles // 2]
    articles += rng.sample(order[len(articles) :], min(len(articles), len(order) - len(articles)))
    events = index.article_events[articles].tolist()
    days = index.days[events].tolist()
    leads = extractor.find_articles([index.articles[article] for article in articles], days, articles)
    # Most events have one article, so perturbed copies serve as further positive samples.
    texts = [_augment_article(article, index, rng) for article in articles[::4]]
    augmented_leads = extractor.find_articles(texts, days[::4])
    event_matcher = _train_event_matcher(leads + augmented_leads, events + events[::4], extractor)

    features, labels = [], []
    for lead, event in zip(leads, events, strict=True):
        topics, rows = extractor.compute_topic_features(lead, entity_ids[event], event)
        features.append(rows)
        labels.append(np.isin(topics, get_row(index.event_topics, event)[0]))
    topic_matcher = _fit_classifier(np.vstack(features), np.concatenate(labels), config.min_class_samples)
    return replace(index, event_matcher=event_matcher, topic_matcher=topic_matcher)


def _augment_article(article: int, index: EventTopicIndex, rng: random.Random) -> str:
    if rng.random() < 0.3:
        return index.phrases[int(index.article_events[article])]
    retention = rng.uniform(*_WORD_RETENTION_RANGE)
    words = index.articles[article].split()
    words = [word for word in words if rng.random() < retention + 0.25 * word[0].isupper()]
    noise_words = [word for word in rng.choice(index.articles).split() if word.islower()]
    for word in rng.sample(noise_words, min(len(noise_words), rng.randint(0, _MAX_INSERTED_WORDS))):
        words.insert(rng.randint(0, len(words)), word)
    rotation = rng.choice([0, rng.randint(0, len(words))])
    return " ".join(words[rotation:] + words[:rotation])


def _train_event_matcher(leads: list[Lead], events: list[int], extractor: FeatureExtractor) -> Mlp | None:
    pairs, labels, config = [], [], extractor.config
    for lead, event in zip(leads, events, strict=True):
        for rank in np.flatnonzero(lead.similarities[:2] >= config.min_article_similarity).tolist():
            pairs.append((lead, rank))
            labels.append(extractor.index.article_events[lead.articles[rank]] == event)
    features = np.tile(extractor.compute_event_features(pairs), (2, 1))
    features[len(pairs) :, -2:] = 0  # The second copy of each sample has no dates.
    return _fit_classifier(features, np.array(labels * 2, bool), 2 * config.min_class_samples)


def _fit_classifier(features: Array, labels: Array, min_class_samples: int) -> Mlp | None:
    return Mlp.fit(features, labels) if min(labels.sum(), (~labels).sum()) >= min_class_samples else None
