"""English rules of event and topic mining."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from attento.nlp.en import event_words, main_clause
from attento.nlp.en.clauses import Clause
from attento.nlp.en.events import elements, naming, patterns, stories
from attento.nlp.en.events.titles import (
    has_event_word,
    is_advice,
    is_candidate_title,
    is_news_title,
    is_news_verb,
)
from attento.nlp.en.inflection import pluralize
from attento.nlp.en.verbs import lemmatize_verb, to_past_participle
from attento.nlp.rules import events
from attento.nlp.rules.events import Texts
from attento.nlp.terms import tokenize
from attento.nlp.tokenization import split_words

if TYPE_CHECKING:
    from attento.nlp.models import TextModels

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_CLAUSE_END = re.compile(r"(?<=.{25})(?:[,;.] | (?i:after|amid|as|because|but|despite|that|who) )")
_TRAILING_IN = re.compile(r"\bin (the )?$")


class EnglishEventRules(events.EventRules):
    needs_parse = True
    event_types = stories.EVENT_TYPES
    long_story_nouns = event_words.LONG_STORY_NOUNS
    number_words = {word: str(value) for value, word in enumerate(_NUMBER_WORDS, 2)}  # noqa: RUF012
    has_event_word = staticmethod(has_event_word)
    is_advice = staticmethod(is_advice)
    is_sentence = staticmethod(main_clause.is_sentence)
    shorten_sentence = staticmethod(main_clause.extract_main_clause)
    capitalize_name = staticmethod(main_clause.capitalize_name)

    def classify_titles(
        self, titles: Texts, has_evidence: Sequence[bool], models: "TextModels"
    ) -> list[bool]:
        labels = list(map(is_candidate_title, titles))
        rows = [row for row, is_candidate in enumerate(labels) if is_candidate]
        for row, parse in zip(rows, models.parse_texts([titles[row] for row in rows], "en"), strict=True):
            labels[row] = is_news_title(Clause(parse), has_evidence[row])
        return labels

    def is_event_query(self, query: str, is_bursty: bool) -> bool:
        if is_advice(query) or len(words := tokenize(query)) < 2:
            return False
        return self.has_event_word(query) or "vs" in words or (is_bursty and len(words) > 2)

    def is_headline_query(self, query: str) -> bool:
        return any(map(is_news_verb, tokenize(query)[1:]))

    def is_negated(self, title: str) -> bool:
        words = split_words(_CLAUSE_END.split(title, maxsplit=1)[0])
        has_cancellation = not event_words.CANCELLATION_VERBS.isdisjoint(map(lemmatize_verb, words))
        return has_cancellation or not event_words.NEGATION_WORDS.isdisjoint(words)

    def name_event(
        self, phrase: str, queries: Texts, titles: Texts, rank: events.CoverRank, models: "TextModels"
    ) -> str:
        name = naming.select_name(phrase, titles, lambda title: next(models.parse_texts([title], "en")))
        return self.capitalize_name(name)

    def analyze_event(self, event: events.EventText) -> events.EventAnalysis:
        clause = Clause(event.parse) if event.parse else None
        triggers = events.limit_triggers(elements.extract_triggers(event, clause))
        if clause is None:
            return events.EventAnalysis((), triggers, [word for word in triggers if word in self.event_types])
        return events.EventAnalysis(
            [(mention, elements.classify_role(mention, event, clause)) for mention in event.mentions],
            triggers,
            stories.extract_event_types(event.name, clause),
            patterns.match_pattern(event, clause, triggers),
            list(stories.find_story_references(event)),
            stories.extract_story_nouns(event.text),
        )

    def is_argument(self, event: events.EventText, start: int, end: int) -> bool:
        if event.parse is None:
            return True
        head = Clause(event.parse).find_span_head(start, end)
        return head is not None and event.parse.dependencies[head] in elements.ARGUMENT_LABELS

    def format_pattern(self, pattern: events.Pattern, object_phrase: str) -> tuple[str, str, tuple[str, ...]]:
        if not pattern.verb.isascii():
            return super().format_pattern(pattern, object_phrase)
        verb, *particle = pattern.verb.split()
        passive = " ".join((object_phrase, to_past_participle(verb), *particle)) if pattern.noun else ""
        return passive[:1].upper() + passive[1:], f" {pattern.verb} {object_phrase}".rstrip(), (pattern.verb,)

    def format_story_name(self, noun: str, location_name: str) -> str:
        name = noun if noun in self.long_story_nouns else pluralize(noun)
        return f"{name} in {location_name}" if location_name else name

    def find_definite_articles(self, titles: Iterable[events.EventText]) -> dict[str, str]:
        votes: Counter[str] = Counter()
        for event in titles:
            for mention in event.mentions:
                match = _TRAILING_IN.search(event.text[: mention.start][-8:])
                if match and not mention.is_demonym and not event.text.startswith(" ", mention.end):
                    votes[mention.entity] += 1 if match[1] else -1
        return dict.fromkeys(+votes, "the ")
