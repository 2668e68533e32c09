"""The thresholds of corpus aggregation."""

from attento.config.section import Section, expose_count


class CorpusConfig(Section):
    allow_unfit: bool = False  # `--allow-unfit`: publish queries with blocklisted (adult and piracy) terms
    session_gap_minutes: int = expose_count(30, "The inactivity that ends a session with no session id")
    min_bot_daily_rows: int = expose_count(200, "The minimum rows in one day to filter a user as a bot")
    min_bot_median_multiple: int = 20  # a bot also has this many times the daily rows of the median user
    # One user's rows for one query are dropped when they reach either of these counts.
    min_bot_daily_repeats: int = 25
    min_bot_total_repeats: int = 100
    # The evidence of several people in rows without a user id. benchmarks/publication.py selects these three.
    min_span_hours: int = expose_count(
        24, "Without user ids: the time between two clicks by different people"
    )
    min_distinct_clicks: int = expose_count(
        5, "Without user ids: the distinct hours, or else documents, that indicate several people", minimum=2
    )
    min_row_clicks: int = expose_count(
        4, "Without user ids: the click count in one row that indicates several people", minimum=2
    )
    min_sessions: int = 3  # one person who returns has two
    min_repeated_clicks: int = 25  # more than one person makes, as in `min_bot_daily_repeats`
    min_site_name_titles: int = 3  # the distinct titles that must have an affix for it to be a site name
    min_site_name_ratio: float = 0.8  # the ratio of a site's titles that must have it, absent other evidence
