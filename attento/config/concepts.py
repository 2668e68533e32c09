"""The thresholds of source detection, concept mining and category linking."""

from attento.config.section import Section, expose_count, expose_ratio


class ConceptConfig(Section):
    min_user_count: int = expose_count(2, "Users needed for a query to name a concept or an item")
    min_member_count: int = expose_count(2, "Items needed for a concept in a catalog")
    min_member_probability: float = expose_ratio(
        0.3, "Probability needed to add an entity to a concept when clicks or its title suggest it"
    )
    min_mentioned_member_probability: float = 0.97
    """The same threshold when the only evidence is a mention in a text."""

    min_visit_probability: float = 0.03
    """For a query or a title to join a cluster (GIANT's delta_v)."""
    max_cluster_queries: int = 5
    max_cluster_titles: int = 10
    max_walk_fan_out: int = 30
    """The random walk follows only a node's heaviest edges, which keeps the matrix products sparse."""

    max_pattern_rounds: int = 3
    min_pattern_concepts: int = 3
    min_pattern_precision: float = 0.5
    """The fraction of a learned pattern's matches that must be concepts already extracted."""

    max_phrase_length: int = 6
    min_head_ratio: float = 0.06
    """A word is a product type only if it is the head of this fraction of the titles that contain it."""
    min_collocation_ratio: float = 0.8
    """A word that follows one other word this often is part of a compound."""
    min_dominant_ratio: float = 0.6
    """A query refers to one entity when this fraction of its users click that entity."""
    max_bestseller_ratio: float = 0.25
    """A query's clicks are noise if more than this fraction go to the best sellers."""
    min_synonym_overlap: float = 0.5
    """The Jaccard similarity of the clicked documents of two synonymous phrases."""


class CategoryConfig(Section):
    # GIANT's delta_g is 0.3, which assigns "movies" to the most frequent genre.
    min_document_ratio: float = expose_ratio(0.66, "Fraction of a node's documents needed for a category")
    min_mention_count: int = 3
    min_mention_ratio: float = 0.85
    max_p_value: float = 0.001
    """An entity that pages only mention must also pass these three thresholds."""


class SourceConfig(Section):
    min_sentence_ratio: float = 0.35
    """A collection consists of web pages if this fraction of its titles are sentences."""
    min_name_ratio: float = 0.12
    """A catalog contains media, not products, if this fraction of its titles are proper names."""
