"""Event phrases by CoverRank (GIANT 3.1): the subtitle that covers the most query words."""

import re
from itertools import pairwise

from attento.miners.cluster import Cluster
from attento.nlp.languages import LEXICON, detect_language
from attento.nlp.normalization import HAN, HAN_CHARACTER, to_name_key

# Lengths are in Han characters; a word counts as two.
_MIN_LENGTH = 6
_MAX_LENGTH = 26
_MAX_SUBJECT_LENGTH = 9
_MAX_TEXTS = 10
_MAX_CHARACTERS = 500

_QUOTED = r"《[^》]{1,30}》|“[^”]{1,12}”|\d[,:.]\d"
_SUBTITLE = re.compile(
    rf"(?:{_QUOTED}|(?!\s[-–—]\s|(?<=\w{{3}})\.(?:\s|$)|\.\.)[^，。！？；：,!?;:|｜_#【】\[\]()（）…丨—])+"
)
_SPACE_BESIDE_HAN = re.compile(rf"(?<=[{HAN}])\s+|\s+(?=[{HAN}])")
_UNIT = re.compile(rf"[{HAN}]|[^\s{HAN}]+")


def run_cover_rank(cluster: Cluster) -> str:
    """Ties are broken by overlap with the other titles, and then by title order."""
    titles = [title[:_MAX_CHARACTERS] for title in (cluster.titles or cluster.queries)[:_MAX_TEXTS]]
    query_units = _extract_units(" ".join(query[:_MAX_CHARACTERS] for query in cluster.queries[:_MAX_TEXTS]))
    title_units = [_extract_units(title) for title in titles]

    def score_subtitle(index: int, subtitle: str) -> tuple[bool, int, float]:
        units, others = _extract_units(subtitle), title_units[:index] + title_units[index + 1 :]
        overlap = sum(len(units & other) / (len(units) + len(other) + 1) for other in others)
        # A subtitle without a verb is only a subject, so a verb counts as one covered word.
        coverage = len(units & query_units) + detect_language(subtitle).event_rules.has_verb(subtitle)
        return _MIN_LENGTH <= _measure_length(subtitle) <= _MAX_LENGTH, coverage, round(overlap, 6)

    candidates = [(index, part) for index, title in enumerate(titles) for part in _split_subtitles(title)]
    best = max(candidates, key=lambda candidate: score_subtitle(*candidate), default=(0, ""))[1]
    if _measure_length(best) <= _MAX_LENGTH + 2 * _MIN_LENGTH:
        return best
    prefixes = (best[: unit.end()] for unit in _UNIT.finditer(best))
    return next(prefix for prefix in prefixes if _measure_length(prefix) >= _MAX_LENGTH)


def _split_subtitles(title: str) -> list[str]:
    """Split at punctuation and at spaces beside Han characters; also join a subject to the next part."""
    parts: list[str] = []
    for part in _SUBTITLE.findall(title):
        pieces = _SPACE_BESIDE_HAN.split(part)
        # In pre-segmented text, spaces are not boundaries.
        parts += pieces if max(map(_measure_length, pieces)) >= _MIN_LENGTH else ["".join(pieces)]
    parts = [" ".join(part.split()).strip(" -–.、") for part in parts if any(map(str.isalpha, part))]
    return parts + [
        title[start : end + len(following)]
        for part, following in pairwise(parts)
        if not (language := detect_language(part)).has_spaces
        and _measure_length(part) <= _MAX_SUBJECT_LENGTH
        and not language.event_rules.has_verb(part)
        and (start := title.find(part)) >= 0
        and (end := start + len(part) + 1) == title.find(following, start + len(part))
        and title[end - 1] in "，,：: "
    ]


def _measure_length(text: str) -> int:
    units = [unit for unit in _UNIT.findall(text) if any(map(str.isalnum, unit))]
    return sum(1 if HAN_CHARACTER.match(unit) else 2 for unit in units)


def _extract_units(text: str) -> set[str]:
    """Return words and single Han characters, since queries and titles seldom segment a name the same way."""
    return set(_UNIT.findall(to_name_key(text))) - LEXICON.stop_words
