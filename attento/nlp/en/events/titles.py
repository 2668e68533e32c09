"""Classifies English titles as news articles or other pages."""

import re

from attento.nlp.en import event_words
from attento.nlp.en.clauses import VERBAL_POS, Clause
from attento.nlp.en.inflection import is_plural, singularize
from attento.nlp.en.main_clause import MAX_HEADLINE_WORDS
from attento.nlp.en.verbs import lemmatize_verb
from attento.nlp.tokenization import split_words

_MIN_HEADLINE_WORDS = 3
_LIST = re.compile(r"(?:^|: )(?:the |these |top )?(\d{1,3}|five|seven|ten) (?!of )(.*)", re.IGNORECASE)
_SUPERLATIVE = re.compile(r"(?i)(?:^|: )(?:the )?(?:\d+ )?(?:most|best|worst)\b|^the \w+est \w+s\b")
_GUIDE = re.compile(
    r"(?i)\b(?:how to|what to|things to|need to know|review:|review$)|: (?:how|what|why) "
    r"|^(?:an? |the )?(?:complete |full )?list of "
)
_PASSIVE = re.compile(r"(?i)^(?:[\w.'’-]+,? ){1,6}[a-z]{3,}[^e]ed (?:after|at|by|for|from|in|over|to|with) ")


def normalize_noun(word: str) -> str:
    return event_words.EVENT_NOUN_SYNONYMS.get(singular := singularize(word), singular)


def is_event_noun(word: str) -> bool:
    return normalize_noun(word) in event_words.EVENT_NOUNS


def is_news_verb(word: str) -> bool:
    """Accept only the forms that headlines use: "resigns", "resigned"."""
    return not word.endswith("ing") and word != lemmatize_verb(word) in event_words.NEWS_VERBS


def has_event_word(text: str) -> bool:
    words = split_words(text)
    return any(map(is_event_noun, words)) or any(map(is_news_verb, words[1:]))


def is_advice(text: str) -> bool:
    words = split_words(text)
    # "WHO" is a name.
    if words and words[0] in event_words.ADVICE_OPENINGS - {"top"} and not text[:3].isupper():
        return True
    return not (event_words.ADVICE_WORDS | event_words.READER_WORDS).isdisjoint(words)


def is_candidate_title(title: str) -> bool:
    """Reject names, questions, guides and lists without a parse."""
    words = split_words(title)
    if len(words) < _MIN_HEADLINE_WORDS:
        return False
    is_statement = title.endswith(".") and words[0] not in event_words.ADVICE_OPENINGS
    if is_statement or len(words) > MAX_HEADLINE_WORDS:
        return True
    unquoted = re.sub(r"""(?<!\w)['"‘“].*?['"’”](?!\w)""", "", title)
    if "?" in unquoted or is_advice(unquoted) or _GUIDE.search(unquoted) or _SUPERLATIVE.search(title):
        return False
    return not ((match := _LIST.search(title)) and _is_list(split_words(match[2])))


def _is_list(words: list[str]) -> bool:
    """Classify the `words` after a number: "12 cheap hotels" is a list, "12 miners rescued" is not."""
    if words and singularize(words[0]) in event_words.COUNTING_WORDS:
        return False
    for index, word in enumerate(words):
        if word == "dead" or (is_news_verb(word) and not is_plural(word)):
            return not {"that", "who", "to", "you"}.isdisjoint(words[:index])
    return True


def is_news_title(clause: Clause, has_evidence: bool) -> bool:
    root, words = clause.root, clause.lowered
    has_subject = clause.find_child(root, "nsubj", "nsubjpass", "csubj") is not None
    has_auxiliary = clause.find_child(root, "aux", "auxpass") is not None
    is_finite = has_auxiliary or clause.tags[root] in ("VBD", "VBP", "VBZ")
    is_action = has_subject and is_finite and clause.get_lemma(root) not in event_words.STATE_VERBS
    has_verb = bool(_PASSIVE.match(" ".join(clause.words))) or any(
        (is_news_verb(word) and (index + 1 < len(words) or not is_plural(word) or is_finite))
        or (words[index - 1] == "to" and word in event_words.NEWS_VERBS)
        for index, word in enumerate(words[1:], 1)
        # "Stars who married in June" is a description.
        if {"who", "that"}.isdisjoint(words[max(index - 2, 0) : index])
    )
    has_noun = any(map(is_event_noun, words))
    if has_evidence:
        # A full sentence without a finite verb is nearly always a parser error.
        is_misparsed = words[-1] == "." and (clause.pos[root] not in VERBAL_POS or not is_finite)
        is_long = len(clause.get_subtree(root)) > MAX_HEADLINE_WORDS
        return is_action or has_verb or has_noun or is_misparsed or is_long
    has_name = any(clause.entity_types) or "PROPN" in clause.pos
    return has_verb + is_action + (has_name or has_noun) >= 2
