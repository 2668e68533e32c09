"""The phrases that curators have removed from the graph."""

from attento.cypher.queries.rows import Runner

_REMOVED_PHRASES = """
MATCH (c:Attento:Correction) WHERE c.status IN ['applied', 'dormant'] AND (c.action = 'block'
  OR (c.action = 'reject' AND c.target IS NULL AND NOT c.subject STARTS WITH 'category-'))
RETURN collect(DISTINCT toStringOrNull(CASE c.action WHEN 'block' THEN c.text ELSE c.subject_name END))"""


def list_removed_phrases(run: Runner) -> list[str]:
    """Return the blocked phrases, and the names of rejected nodes other than categories."""
    return list(run(_REMOVED_PHRASES, {})[0][0])
