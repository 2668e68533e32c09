"""Search as you type: words in any order, with prefix and fuzzy matching, and Han character bigrams."""

import re
from collections.abc import Sequence

from attento.cypher.queries import lucene, rows
from attento.cypher.queries.paging import PAGE_CLAUSE, Page
from attento.cypher.queries.rows import Runner, order_by_weight
from attento.errors import AttentoError
from attento.nlp.languages import LEXICON
from attento.nlp.normalization import HAN, to_name_key
from attento.ontology.records import Kind, Node

MAX_TEXT_LENGTH = 200
MAX_HITS = 20_000  # The number of Lucene hits that are ranked.
MAX_FUZZY_WORDS = 8  # Each expands to up to 50 clauses, and Lucene rejects more than 1,024.

_HAN_RUN = re.compile(f"[{HAN}]+")

_SEARCH = f"""
CALL () {{
  CALL db.index.fulltext.queryNodes('attento_keys', $full_key, {{limit: {MAX_HITS}}}) YIELD node
  RETURN node, true AS full_key
  UNION ALL
  CALL db.index.fulltext.queryNodes('attento_words', $words, {{limit: {MAX_HITS}}}) YIELD node
  RETURN node, false AS full_key
}}
WITH node AS n, max(full_key) AS full_key WHERE n.kind IN $kinds AND n.retired IS NULL
UNWIND n.keys AS key
WITH n, full_key, min(size([fragment IN $fragments WHERE NOT ' ' + key CONTAINS fragment])) AS missing_count
WHERE full_key OR missing_count <= $max_missing
WITH n ORDER BY n.keys[0] = $key DESC, $key IN n.keys DESC, missing_count, {order_by_weight("n")}
{PAGE_CLAUSE} RETURN {rows.project_node("n")}
"""


def search_nodes(run: Runner, text: str, kinds: Sequence[Kind], page: Page) -> list[Node]:
    """Rank exact matches, then names that contain the words of `text`, then fuzzy matches; ties by weight."""
    key = to_name_key(text[: MAX_TEXT_LENGTH + 1])
    if max(len(text), len(key)) > MAX_TEXT_LENGTH:
        raise AttentoError(
            f"The text to search for is over {MAX_TEXT_LENGTH} characters; send a shorter one."
        )
    if not key:
        return []
    words = _HAN_RUN.sub(" ", key).split()
    bigrams = [span[i : i + 2] for span in _HAN_RUN.findall(key) for i in range(max(1, len(span) - 1))]
    clauses = [_build_word_clause(word, fuzzy=index < MAX_FUZZY_WORDS) for index, word in enumerate(words)]
    if bigrams:
        # Each Han character is indexed as one token, so a bigram is a phrase query.
        clauses.append('+("' + '" "'.join(bigrams) + '")')
    parameters = {
        "key": key,
        "full_key": _expand_term(key, fuzzy=True),
        "words": f"+keys:({' '.join(clauses)}) +kind:({' '.join(kind.lower() for kind in kinds)})",
        "fragments": [word if bigrams else f" {word}" for word in words] + bigrams,
        # One wrong character invalidates two bigrams.
        "max_missing": len(words) + max(len(bigrams) // 2, 2 if len(bigrams) > 2 else 0),
        "kinds": [kind.value for kind in kinds],
    }
    return rows.fetch_nodes(run, _SEARCH, **parameters, **page.parameters)


def _build_word_clause(word: str, *, fuzzy: bool) -> str:
    is_optional = word in LEXICON.articles or word in LEXICON.conjunctions or word in LEXICON.prepositions
    return f"{'' if is_optional else '+'}({_expand_term(word, fuzzy=fuzzy)})"


def _expand_term(text: str, *, fuzzy: bool) -> str:
    terms = f"{lucene.escape_term(text)} {lucene.escape_term(text)}*"
    if fuzzy and len(text) >= 4 and not any(character.isdigit() for character in text):
        return f"{terms} {lucene.format_fuzzy_term(text, 2 if len(text) >= 8 and text.isascii() else 1)}"
    return terms
