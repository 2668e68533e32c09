"""The weights of recommendation."""

from collections.abc import Mapping

from attento.config.section import Section, expose_count, expose_ratio


class RecommendationConfig(Section):
    max_history_length: int = expose_count(200, "How many of the latest documents form a reader's profile")
    recency_decay: float = expose_ratio(0.9, "The weight of a read document relative to the next one read")
    ancestor_decay: float = 0.5
    max_ancestor_depth: int = 3

    profile_weight: float = 0.5
    nearest_weight: float = 0.2
    high_similarity_weight: float = 0.5  # So that the same subject outranks a merely popular one.
    tag_weights: Mapping[str, float] = {"CATEGORY": 0.03, "ENTITY": 0.1, "CONCEPT": 0.1, "TOPIC": 0.1}
    coverage_weights: Mapping[str, float] = {"CATEGORY": 0.2, "ENTITY": 0.05}
    """For the fraction of stored documents in a candidate's category, and about its most frequent entity."""
    centroid_weight: float = 0.2  # For similarity to the whole collection: frequent subjects are read more.
    stored_prior_weight: float = 0.2
    """Scales both priors when ranking all stored documents, where the largest subject would dominate."""

    next_event_weight: float = 0.2
    min_story_similarity: float = 0.3
    min_entity_story_similarity: float = 0.55  # For two news articles that share an entity but no topic.
    story_half_weight_days: int = 30
    min_repeat_similarity: float = 0.92
    repeat_penalty: float = 1.55  # Enough to rank a repeat below every other candidate.

    max_stored_candidates: int = 200
    max_encoded_pages: int = 20_000  # A larger collection uses word vectors alone, as catalogs do.
