"""Thresholds of open entity extraction, clustering and correlation."""

from enum import StrEnum

from attento.config.section import Section, expose_count, expose_ratio


class EntityConfig(Section):
    min_representation_score: float = expose_ratio(
        0.7, "The fraction of a name's uses that must be capitalized"
    )
    min_standalone_score: float = expose_ratio(
        0.2, "The fraction of a name's uses that must be outside a longer name or query"
    )
    min_brand_titles: int = expose_count(3, "The number of product titles that must start with a brand")
    min_brand_prefix_ratio: float = 0.75
    """The fraction of the titles containing a brand that must start with it."""
    max_name_length: int = 8
    max_lower_case_ratio: float = 0.25
    """A word that prose has in lower case more often than this is a common word."""
    min_surname_ratio: float = 0.8
    """A surname alone refers to the person with this fraction of the documents of all who have it."""
    min_location_ratio: float = 0.4
    """A name is a location if this fraction of its uses follow "in" or another location."""
    min_hyponym_count: int = 2


class FeatureSpace(StrEnum):
    CONTEXT = "context"
    CLICK = "click"
    HYBRID = "hybrid"


class ClusteringConfig(Section):
    feature_space: FeatureSpace = FeatureSpace.HYBRID
    min_context_ratio: float = 2e-6
    """A context's minimum fraction of all searches: the paper's 200 in 100 million. At least two searches."""
    max_stop_sites: int = 5
    min_stop_site_ratio: float = 0.1
    """One of the most clicked sites is on the stop list only if this fraction of the entities lead to it."""
    click_weight: float = 0.85
    """Contexts have weight 1 in the hybrid space, so that one shared click cannot outweigh them."""
    neighbor_count: int = 8
    min_link_similarity: float = 0.52
    """The average similarity that adds an entity to a candidate committee."""
    max_committee_similarity: float = 0.6
    """CBC's theta 1: a committee this similar to a better one is dropped."""
    min_member_similarity: float = expose_ratio(
        0.66, "The similarity to a cluster that makes an entity a member (CBC's theta 2)"
    )
    max_rounds: int = 3


class EmbeddingConfig(Section):
    dimensions: int = 24
    epochs: int = 20
    margin: float = 1.5
    learning_rate: float = 0.6


class CorrelationConfig(Section):
    min_support: int = expose_count(2, "The number of documents or searches that must name both entities")
    min_session_support: int = expose_count(3, "The number of users who must search for both in one session")
    min_support_ratio: float = 2e-5
    """A pair's minimum fraction of the documents, searches or sessions."""
    min_overlap: float = 0.3
    """A pair's minimum fraction of the two entities' occurrences."""
    min_lift: float = 3.0
    min_item_user_ratio: float = 0.5
    """A query refers to the item that more than this fraction of its users clicked."""
    embedding: EmbeddingConfig = EmbeddingConfig()
    max_distance: float = 1.05
    """The Euclidean distance of unrelated entities is about 1.41."""
    max_degree: int = expose_count(20, "The maximum number of correlated entities of one entity")
    edge_budget: int = 60_000
    """With more candidate edges than this, the degree limit falls, down to `min_degree_limit`."""
    min_degree_limit: int = 3
