"""The event types and stories that an English title mentions."""

import re
from collections.abc import Iterator

from attento.nlp.en import event_words
from attento.nlp.en.clauses import Clause
from attento.nlp.en.events.titles import normalize_noun
from attento.nlp.en.inflection import singularize
from attento.nlp.rules.events import EventText, StoryReference
from attento.nlp.tokenization import split_words

EVENT_TYPES = event_words.EVENT_NOUNS - event_words.AMBIGUOUS_EVENT_NOUNS
_TYPE_SYNONYMS = {"explode": "explosion", "bomb": "bombing", "bomber": "bombing"}
_TYPE_SYNONYMS |= event_words.EVENT_NOUN_SYNONYMS
_NEXT_NOUN = re.compile(rf" (?:(?:{'|'.join(sorted(event_words.STORY_ADJECTIVES))}) )?(\w+)\b(?!-)")
_NOUN_BEFORE_LOCATION = re.compile(r"\b(?:civil )?(\w+) in (?:the )?$", re.IGNORECASE)
_LOOKBEHIND_LENGTH = 40


def find_story_references(event: EventText) -> Iterator[StoryReference]:
    """Yield phrases such as "the Suez crisis", "the war in Vietnam" and "Hurricane Katrina"."""
    for mention in event.mentions:
        words = split_words(mention.text)
        if len(words) > 1 and (_to_story_noun(words[-1]) or words[-2] in event_words.STORM_NOUNS):
            yield StoryReference("", mention.entity, mention.text)
        elif (after := _NEXT_NOUN.match(event.text, mention.end)) and (noun := _to_story_noun(after[1])):
            # A single protest is an event, and a country's protests belong to many stories.
            is_named_series = not mention.is_location and after[1] != noun
            if noun not in EVENT_TYPES or noun == "election" or is_named_series:
                yield StoryReference(noun, mention.entity, mention.text + after[0])
        elif mention.is_location and not mention.is_demonym:
            start = max(mention.start - _LOOKBEHIND_LENGTH, 0)
            before = _NOUN_BEFORE_LOCATION.search(event.text, start, mention.start)
            if before and before[1].lower() in event_words.LONG_STORY_NOUNS:
                yield StoryReference(before[1].lower(), mention.entity, before[0] + mention.text)


def _to_story_noun(word: str) -> str | None:
    return next((w for w in (word.lower(), singularize(word.lower())) if w in event_words.STORY_NOUNS), None)


def extract_story_nouns(text: str) -> frozenset[str]:
    return event_words.RECURRING_NOUNS.intersection(map(normalize_noun, split_words(text)))


def extract_event_types(name: str, clause: Clause) -> list[str]:
    """Return "flood" for both "A flood kills three" and "Three die in a flood"."""
    if (verb := clause.verb) is None or clause.find_child(verb, "neg") is not None:
        return []
    lemmas = [clause.get_lemma(verb)] if clause.get_lemma(verb) in ("ambush", "explode", "protest") else []
    is_light_verb = clause.get_phrasal_lemma(verb) in ("carry out", "hold", "launch")
    for child in clause.children[verb]:
        label, noun = clause.labels[child], None
        if label == "nsubj" or (label == "dobj" and is_light_verb):
            noun = child
        elif label in ("agent", "prep") and clause.lowered[child] in ("by", "during", "in"):
            noun = clause.find_child(child, "pobj")
        if noun is not None and clause.pos[noun] == "NOUN" and clause.words[noun] in name:
            lemma = singularize(clause.lowered[noun])
            if f"{clause.lowered[noun - 1]} {lemma}" not in event_words.OTHER_SENSES:
                lemmas.append(lemma)
    return [noun for noun in dict.fromkeys(_TYPE_SYNONYMS.get(w, w) for w in lemmas) if noun in EVENT_TYPES]
