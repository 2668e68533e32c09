"""Selects the name of an English event."""

import re
from collections.abc import Callable, Sequence

from attento.nlp.annotation import Annotation
from attento.nlp.en.clauses import Clause
from attento.nlp.en.events.titles import is_news_verb
from attento.nlp.en.function_words import PREPOSITIONS
from attento.nlp.en.main_clause import MAX_HEADLINE_WORDS, extract_main_clause
from attento.nlp.languages import LEXICON
from attento.nlp.tokenization import split_words

_MAX_UNCUT_SENTENCE_WORDS = 16
_MAX_CLAUSE_WORDS = 30
_COMPLEMENT_LABELS = ("ccomp", "dobj", "oprd", "xcomp")
_SUBORDINATORS = ("after", "amid", "as", "following")
_BREAK = re.compile(r"[,;] |(?<=[a-z0-9]{2})\.(?: |$)| (?=after |amid |following |due to )")
_COMPLEMENT = re.compile(r" (?:that |to [a-z]|and \w+ \d|dead|injured|missing|trapped|wounded|\d)")


def select_name(phrase: str, titles: Sequence[str], parse_title: Callable[[str], Annotation]) -> str:
    title = next((title for title in titles if phrase and _is_main_clause(phrase, title)), None)
    if title is None:
        title = titles[0]
        phrase = extract_main_clause(title, parse_title(title))
    if not title.endswith("."):
        return title if len(title.split()) <= MAX_HEADLINE_WORDS and not _is_complete(phrase) else phrase
    if not re.search(r"[a-z]{2}\. ", title) and len(title.split()) <= _MAX_UNCUT_SENTENCE_WORDS:
        return title if re.search(r"\.\w\.$", title) else title[:-1]
    tail = " ".join(phrase.split()[-2:])
    if (start := title.find(tail, max(len(phrase) - len(tail) - 1, 0))) < 0:
        return phrase
    return _complete_phrase(phrase, title, start + len(tail), Clause(parse_title(title)))


def _complete_phrase(phrase: str, title: str, cut: int, clause: Clause) -> str:
    """Extend `phrase` to the next break if the offset `cut` precedes the verb or a complement in `title`."""
    required = [clause.root] if clause.verb is not None else []
    for word in filter(clause.is_verb, required):
        required += (child for child in clause.children[word] if clause.labels[child] in _COMPLEMENT_LABELS)
    last = max((clause.starts[word] for word in required), default=0)
    if last < cut and not (split_words(phrase)[-1] in LEXICON.stop_words or _COMPLEMENT.match(title, cut)):
        return phrase
    end = _BREAK.search(title, max(cut, last))
    extended = phrase + title[cut : end.start() if end else None].rstrip(".")
    return extended if len(extended.split()) <= _MAX_CLAUSE_WORDS else phrase


def _is_complete(phrase: str) -> bool:
    """Return whether `phrase` has a verb, no unclosed quotation, and no leading preposition."""
    words = split_words(phrase)
    is_unclosed = len(re.findall(r"(?<!\S)['‘\"“]", phrase)) > len(re.findall(r"\S['’\"”](?!\w)", phrase))
    return not is_unclosed and any(map(is_news_verb, words[1:])) and words[0] not in PREPOSITIONS


def _is_main_clause(phrase: str, title: str) -> bool:
    """Return whether `phrase` is a whole clause and at least half of a headline. A sentence always passes."""
    if title.endswith("."):
        return True
    before, match, after = title.lower().partition(phrase.lower())
    starts_clause = not before or before.rstrip()[-1:] in ":-–—|"
    ends_clause = not after.lstrip()[:1].isalnum() or split_words(after)[0] in _SUBORDINATORS
    return bool(match) and starts_clause and ends_clause and 2 * len(phrase) >= len(title)
