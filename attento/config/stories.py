"""The weights and thresholds of story trees."""

from typing import NamedTuple

from attento.config.section import Section, expose_ratio


class StoryWeights(NamedTuple):
    """The feature weights for ranking a story's events. `benchmarks/stories.py --tune` fits them."""

    similarity: float = 0.1
    context_words: float = 2.75
    context_names: float = 4.0
    event_names: float = -1.5
    """Negative, since the contexts also contain these names and would count them repeatedly."""
    context_embedding: float = 1.0
    neighbor_agreement: float = 1.5
    """High if the other event is part of any story."""
    adaptive_time_decay: float = 1.5
    fixed_time_decay: float = 1.5
    median_gap_difference: float = -0.33
    context_category: float = 1.5
    event_category: float = 1.0
    """Counts to the extent that the event's category is rare among its neighbors."""


class NeighborWeights(NamedTuple):
    embedding: float = 3.2
    words: float = 2.0
    names: float = 4.0
    week_decay: float = 1.2
    window_decay: float = 1.0
    category: float = 2.0


class StoryConfig(Section):
    neighbor_candidate_count: int = 300
    max_document_frequency: int = 700
    """A term in more events than this pairs only events of the same `window_days` period."""
    window_days: int = 60
    neighbor_count: int = 30
    neighbor_weights: NeighborWeights = NeighborWeights()
    min_neighbor_similarity: float = 2.0
    mutual_neighbor_weight: float = 3.0
    context_word_count: int = 60
    context_name_count: int = 25

    retrieval_count: int = 150
    min_overlap: float = expose_ratio(0.1, "The minimum word and entity overlap of two events of a story")
    min_embedding_similarity: float = 0.25
    min_name_similarity: float = 0.05
    min_context_similarity: float = 0.8
    """An event is unrelated to the first one unless it reaches one of these three cosine similarities."""
    fixed_decay_days: float = 3.0
    weights: StoryWeights = StoryWeights()
    feedback_event_count: int = 10
    feedback_weight: float = 1.5
    """The weight of the mean score from the feedback events, relative to the score from the first event."""
    min_branch_similarity: float = 0.7
    """Clusters stop merging below this mean similarity, which is at most 3."""
    branch_margin: float = 0.05
    """How far below the mean similarity of a tree's events clusters may still merge."""
