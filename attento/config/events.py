"""The thresholds of event and topic mining. Every similarity is a cosine of sentence embeddings."""

from attento.config.section import Section, expose_count, expose_ratio


class EventConfig(Section):
    max_gap_days: int = 2  # Between the first article of an event and any other.
    min_similarity: float = expose_ratio(0.68, "Minimum similarity of two dated headlines of one event")
    min_undated_similarity: float = 0.76
    min_sentence_similarity: float = 0.88
    min_queried_similarity: float = 0.8  # Between the articles of two queries.
    max_candidates: int = 8  # Per article, for merging.
    max_document_frequency: int = 300  # Per day. A more frequent term generates no merge candidates.

    min_article_ratio: float = 0.3  # Of the titles that were clicked for an event query.
    min_clicked_coverage: float = 0.5  # The ratio of the query's terms that a clicked title contains.
    min_unclicked_coverage: float = 0.8
    min_group_similarity: float = 0.55  # Of a title that covers a query, to the query's other titles.
    burst_days: int = 3
    min_burst_ratio: float = 0.7  # Of a query's clicks in `burst_days`; also at least twice the log's ratio.
    min_burst_clicks: int = 5
    max_naming_titles: int = 5

    min_topic_events: int = 2
    min_topic_users: int = expose_count(5, "A topic is published if this many users searched for its events")
    min_topic_articles: int = expose_count(4, "A topic is also published if it has this many news articles")
    small_log_events: int = 500  # With fewer events, `min_topic_articles` is reduced by one.
    min_concept_ratio: float = 0.1  # Of a pattern's subjects that a concept must be an ancestor of.
    min_story_similarity: float = 0.6  # Of an event of a story's entity, to those that name the story.
    story_window_days: int = 30  # Approximate maximum time from such an event to one that names the story.
    min_single_story_similarity: float = 0.7  # Of a story to all events of its entity, to treat them as one.
    min_single_story_member_similarity: float = 0.45
