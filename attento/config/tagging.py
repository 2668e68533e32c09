"""The thresholds of tagging.

Context similarity is the TF-IDF cosine of a document and a node's term profile. A z-score standardizes an
embedding similarity against those of the stored documents.
"""

from attento.config.section import Section, expose_ratio


class TaggingConfig(Section):
    max_text_length: int = 20_000
    max_title_length: int = 1000
    batch_size: int = 500
    max_profile_terms: int = 80
    max_profile_documents: int = 200

    max_entities: int = 10
    min_name_similarity: float = 0.07  # The context similarity that an ambiguous name needs.
    min_strong_name_similarity: float = 0.16  # For frequent words, and a title that also names its franchise.
    min_context_terms: int = 3  # Profile terms that a name needs, given no capital and no rare term.
    min_self_similarity: float = 0.4  # With less, a text under an item's title may describe a remake.
    min_unrelated_matches: int = 2  # A media title is ambiguous once this many unrelated texts contain it.

    max_concepts: int = 4
    min_key_entity_score: float = 0.88  # An entity with a lower score contributes no parents.
    shared_parent_discount: float = 0.2  # Lowers that threshold if another entity shares the parent.
    broad_concept_ratio: float = 0.03
    broad_concept_documents: int = 100  # Sharing a concept that exceeds both limits is not evidence.
    min_entity_score: float = 0.62
    min_parent_similarity: float = 0.08
    early_phrase_offset: int = 60  # A phrase that starts after this many characters needs more similarity.
    min_phrase_similarity: float = 0.1
    min_product_similarity: float = 0.1
    max_inferred_concepts: int = 8
    min_present_term_z_score: float = 2.0  # For a term of a concept's name that the document contains.
    min_absent_term_z_score: float = 3.0
    max_implied_terms: int = 4_000  # Only the terms that most concepts require may be absent.
    min_member_z_score: float = 2.0  # For the centroid of a concept's members.
    min_explicit_similarity: float = 0.05  # For an inferred concept whose terms are all present.
    min_implied_similarity: float = 0.06

    max_candidate_articles: int = 5
    min_article_similarity: float = 0.3
    min_subsequence_ratio: float = 0.3  # Of an event's phrase, or of the headline if that is shorter.
    min_event_probability: float = expose_ratio(0.5, "The probability that an event tag needs")
    min_trigger_similarity: float = 0.45  # For a word that substitutes for the event's trigger.
    max_event_gap_days: int = 3
    min_topic_probability: float = expose_ratio(0.6, "The probability that a topic tag needs")
    min_exact_topic_similarity: float = 0.45  # Suffices for a topic whose every word is in the document.
    min_exact_topic_votes: float = 0.3
    max_topics: int = 3
    max_training_articles: int = 3000
    min_class_samples: int = 150  # With fewer of either class, a matcher uses fixed weights.

    min_category_score: float = expose_ratio(0.55, "The score that a predicted category tag needs")
