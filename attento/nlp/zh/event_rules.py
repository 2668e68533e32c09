"""Chinese rules of event and topic mining. They use a dictionary tagger and no parser."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import rjieba

from attento.nlp.en.event_rules import EnglishEventRules
from attento.nlp.en.events.stories import extract_story_nouns
from attento.nlp.languages import detect_language
from attento.nlp.normalization import to_name_key
from attento.nlp.rules import events
from attento.nlp.rules.events import Texts
from attento.nlp.zh import event_words
from attento.nlp.zh.event_words import EVENT_NOUNS, NAME_TAGS, NEWS_VERBS, STORY_ENDINGS

if TYPE_CHECKING:
    from attento.nlp.models import TextModels

_MIN_CLAUSE_LENGTH = 6
_MIN_PATTERN_LENGTH = 2
_MAX_STORY_WORDS = 4
_EVENT_WORDS = NEWS_VERBS | EVENT_NOUNS
_TRIGGERS = sorted(_EVENT_WORDS - {"发生", "冠军", "恋情"})
_LIST = re.compile(r"[\d几五十]+(?:个|种|款|招|大)(?!月|小时)")
_HOSTED_EVENT = re.compile(rf"\w{{0,5}}(?<!决)(?:{'|'.join(event_words.HOSTED_ENDINGS)})")
_NEGATED_CLAUSE = re.compile(r"(拒绝|否认|未|没有)\w*")
_HEDGES = re.compile("^(?:疑似|正式|被曝|已经|再次|即将|[将已再疑])+")


class ChineseEventRules(events.EventRules):
    """English number words and story nouns also count in a Chinese title."""

    event_types = EVENT_NOUNS - event_words.AMBIGUOUS_EVENT_NOUNS
    negation_units = event_words.NEGATION_WORDS
    number_words = EnglishEventRules.number_words

    def classify_titles(
        self, titles: Texts, has_evidence: Sequence[bool], models: "TextModels"
    ) -> list[bool]:
        return list(map(_is_news_title, titles, has_evidence))

    def is_advice(self, text: str) -> bool:
        return any(word in text for word in event_words.ADVICE_WORDS)

    def has_event_word(self, text: str) -> bool:
        return any(word in text for word in _EVENT_WORDS)

    def has_verb(self, text: str) -> bool:
        return any(tag in ("v", "vd", "vn") for _, tag in rjieba.tag(text))

    def is_event_query(self, query: str, is_bursty: bool) -> bool:
        if self.is_advice(query) or len(tagged := rjieba.tag(query)) < 2:
            return False
        is_action = any(tag == "v" and len(word) > 1 for word, tag in tagged[1:]) or query.endswith("了")
        is_story = any(ending in query[2:] for ending in (*STORY_ENDINGS, "vs"))
        return is_action or is_story or self.has_event_word(query)

    def is_headline_query(self, query: str) -> bool:
        return _has_news_verb(query[2:])

    def is_negated(self, title: str) -> bool:
        return any(verb in title for verb in event_words.CANCELLATION_VERBS)

    def name_event(
        self, phrase: str, queries: Texts, titles: Texts, rank: events.CoverRank, models: "TextModels"
    ) -> str:
        clauses = [phrase]
        for title in titles:
            keywords = (word for word, tag in rjieba.tag(title) if tag in NAME_TAGS or word in NEWS_VERBS)
            clauses.append(rank(queries or [" ".join(keywords)], title))
        clauses = [clause for clause in clauses if len(clause) >= _MIN_CLAUSE_LENGTH]
        if not queries:
            return next(filter(self._has_subject_and_event, clauses), "")
        characters = set(queries[0])
        clauses = [clause for clause in clauses if 2 * len(characters & set(clause)) >= len(characters)]
        return max(clauses, key=lambda c: (not re.search("[，,]", c), _has_news_verb(c)), default=phrase)

    def _has_subject_and_event(self, clause: str) -> bool:
        tagged = [(word, tag) for word, tag in rjieba.tag(clause) if word.isalnum()]
        if not tagged or tagged[0][1] in ("c", "d", "p", "r", "v"):
            return False
        name = next((word for word, tag in tagged[:3] if tag in NAME_TAGS), None)
        return name is not None and self.has_event_word(clause.partition(name)[2])

    def get_blocking_key(self, name: str) -> str:
        """Return the first verb, since duplicate headlines reorder the names and add a word or two."""
        verbs = [verb for verb in NEWS_VERBS if verb in name]
        return min(verbs, key=lambda verb: (name.index(verb), verb), default=to_name_key(name))

    def extract_names(self, title: str, words: Sequence[str]) -> set[str]:
        return {word.lower() for word, tag in rjieba.tag(title) if tag in NAME_TAGS}

    def analyze_event(self, event: events.EventText) -> events.EventAnalysis:
        triggers = events.limit_triggers(_extract_triggers(event))
        mentions = [mention for mention in event.mentions if mention.text in event.name]
        return events.EventAnalysis(
            [(mention, _classify_role(mention, event.name)) for mention in mentions],
            triggers,
            [word for word in triggers if word in self.event_types],
            _match_pattern(event.name, mentions, triggers),
            list(_find_story_references(event.text)),
            extract_story_nouns(event.text),
        )

    def is_argument(self, event: events.EventText, start: int, end: int) -> bool:
        return not event.text[:start].endswith(("副", "前"))


def _has_news_verb(text: str) -> bool:
    return any(verb in text for verb in NEWS_VERBS)


def _is_news_title(title: str, has_evidence: bool) -> bool:
    text = re.sub(r"《[^》]*》", "", title)
    is_advice = detect_language(text).event_rules.is_advice(text)
    if len(title) < _MIN_CLAUSE_LENGTH or is_advice or _LIST.match(text):
        return False
    statements = re.sub(r"[^，。！,!:：\s]*[?？]", "", text)
    if has_evidence and statements == text and not _has_news_verb(text):
        return any(tag == "v" and len(word) > 1 for word, tag in rjieba.tag(text))
    return _has_news_verb(statements)


def _classify_role(mention: events.EntitySpan, name: str) -> events.RoleName | None:
    if not mention.is_location:
        return "entity"
    before, _, after = name.partition(mention.text)
    is_local = not any(map(str.isalpha, before)) and any(word in after for word in event_words.LOCAL_WORDS)
    if is_local or before.endswith(("在", "于")) or _HOSTED_EVENT.match(after):
        return "location"
    return None if before.endswith("-") else "entity"


def _extract_triggers(event: events.EventText) -> list[str]:
    """Return the lexicon's triggers, even inside a segmented word, or else a verb that the model predicts."""
    text = _NEGATED_CLAUSE.sub(r"\1", event.name)
    matches = [word for word in _TRIGGERS if word in text]
    maximal = [word for word in matches if not any(word != other and word in other for other in matches)]
    verbs = [word for word, tag in rjieba.tag(text) if tag == "v" and word in event.predicted_triggers]
    return sorted(maximal, key=event.name.index) or [verb for verb in verbs if len(verb) == 2][:1]


def _match_pattern(
    name: str, mentions: list[events.EntitySpan], triggers: Sequence[str]
) -> events.PatternMatch | None:
    entity_by_end = {name.index(mention.text) + len(mention.text): mention.entity for mention in mentions}
    end = max(entity_by_end, default=0)
    predicate = _HEDGES.sub("", name[end:])
    if mentions and len(predicate) >= _MIN_PATTERN_LENGTH and any(word in predicate for word in triggers):
        return events.PatternMatch(events.Pattern(predicate), entity_by_end[end])
    return None


def _find_story_references(text: str) -> Iterator[events.StoryReference]:
    """Yield each sequence of a name, up to two words, and an ending such as 案 or 危机."""
    tagged = rjieba.tag(text)
    for end, (word, _) in enumerate(tagged):
        if word.endswith(STORY_ENDINGS) and word not in EVENT_NOUNS:
            for start in range(end - 1, max(end - _MAX_STORY_WORDS, -1), -1):
                if not tagged[start][0].isalpha():
                    break
                if tagged[start][1] in NAME_TAGS:
                    phrase = "".join(part for part, _ in tagged[start : end + 1])
                    yield events.StoryReference(phrase, None, phrase)
                    break
