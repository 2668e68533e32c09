"""The thresholds of query rewriting."""

from attento.config.section import Section, expose_ratio


class RewritingConfig(Section):
    min_score: float = expose_ratio(0.03, "The minimum score of a boosted document")
    min_top_score: float = expose_ratio(0.1, "No document is boosted unless one has this score")
    min_ratio_to_top_score: float = 0.05
    min_query_coverage: float = 0.25
    """No document is boosted unless one accounts for this fraction of the query."""
    max_query_characters: int = 1000
    max_name_words: int = 12
    bigram_weight: float = 0.35
    unknown_term_weight: float = 0.4
    """The weight of an out-of-vocabulary term, relative to the maximum term weight."""
    neighbor_count: int = 40
    candidates_per_signal: int = 15
    max_training_queries: int = 1200
    min_training_queries: int = 300
    """With fewer, the signals are summed with fixed weights."""
    supporting_document_count: int = 5
    """A name in a longer query matches if its node covers one of this many top documents."""
    min_dominant_score: float = 0.6
    """A document with this score, and twice that of the next one, is the target of the query."""
    high_zipf_frequency: float = 3.5
    min_frequent_name_ratio: float = 0.75
    """A name of one high-frequency word needs a document with this fraction of the top score."""
