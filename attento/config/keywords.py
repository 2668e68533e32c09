"""The thresholds of keyword suggestion."""

from attento.config.section import Section, expose_ratio


class KeywordConfig(Section):
    min_score: float = expose_ratio(0.08, "The minimum final score of a suggested keyword")
    min_relevance: float = expose_ratio(0.25, "The minimum relevance of a keyword to a non-product seed")
    min_same_head_relevance: float = 0.18
    min_other_head_relevance: float = 0.5
    """For a product seed, the threshold depends on whether the keyword has the same head noun."""
    max_keyword_words: int = 6
    max_seed_characters: int = 500
    max_query_count: int = 200_000
    """Only this many of the most frequent queries become keywords or give a concept its targets."""
    min_term_overlap: float = 0.7
    """A click counts if the title contains this fraction of the query's terms, or vice versa."""
    neighbor_weight: float = 0.6
    """The weight of an entity that is only clustered or correlated with the seed's entity."""
    max_neighbor_count: int = 20
    min_open_entity_weight: float = 5
    """For an actor, a character or a brand in a catalog: one or two queries may be noise."""
    min_seed_coverage: float = 0.75
    """The IDF-weighted fraction of an unseen seed that a title or a keyword must contain."""
    obvious_discount: float = 0.75
    """The cumulative factor for each keyword that contains the seed, which any tool would list."""
    repeated_item_discount: float = 0.7
