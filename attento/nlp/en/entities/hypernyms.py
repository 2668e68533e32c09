"""Hearst patterns: "President X", "the city of Y", "X, a Z", "Zs such as X"."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from attento.nlp.en import name_words
from attento.nlp.en.countries import COUNTRIES, COUNTRY_BY_DEMONYM, COUNTRY_BY_NAME
from attento.nlp.en.cue_words import PAGE_NOUNS, VAGUE_NOUNS
from attento.nlp.en.entities.candidates import Candidate
from attento.nlp.en.function_words import STOP_WORDS
from attento.nlp.en.inflection import is_plural, singularize
from attento.nlp.rules.entities import HypernymMatch, Name
from attento.nlp.word_lists import parse_word_set

_CONTEXT_LENGTH = 70
_PREPOSITIONS = (" of ", " in ", " at ", " from ")
_WORDS_BEFORE = re.compile(r"(?:[\w.'’-]+ )+$")
_OFFICE_BEFORE = re.compile(r"((?:[\w-]+ ){0,2})([\w-]+) of (?:the )?(?:[A-Z][\w.]* ){1,3}$")
_LOCATION_OF = re.compile(r"([\w-]+) (city|town|village|island|province|state|municipality|district) of $")
_APPOSITION = re.compile(
    r", an? ((?:[\w-]+ ){0,3}?[a-z]+)(?=[,.]| (?:and|at|based|for|from|in|near|of|that|who|with) )"
)
_SUCH_AS = re.compile(r"([\w-]+) ([a-z]+),? such as (?:the )?(?:[A-Z][\w.'-]*(?:,? and |, | )(?:the )?)*$")
_NON_HYPERNYMS = parse_word_set("area other place issue measure figure name state centre center")
_NON_HYPERNYMS |= VAGUE_NOUNS | PAGE_NOUNS
_PRIVATIVE_MODIFIERS = parse_word_set("fake self-proclaimed would-be under assistant lieutenant lt.")
_VAGUE_ROLES = parse_word_set(
    "candidate secretary director manager attorney founder captain chairman chairwoman spokesman spokeswoman "
    "spokesperson"
)


def extract_hypernyms(name: Name, mentions: Sequence[Candidate]) -> Iterator[HypernymMatch]:
    yield from _match_name_head(name)
    for mention in () if name.text in COUNTRY_BY_NAME else mentions:
        before = mention.passage.text[max(mention.start - _CONTEXT_LENGTH, 0) : mention.start]
        after = mention.passage.text[mention.end : mention.end + _CONTEXT_LENGTH]
        if name.is_person or not after.startswith(("'s", "’s", "-")):
            yield from _match_title(name, before, mention.text)
            yield from _match_location_type(name, before, mention.text)
            yield from _match_apposition(name, before, mention.text, after)
            yield from _match_such_as(before, mention.text, after)


def _match_name_head(name: Name) -> Iterator[HypernymMatch]:
    text, words = name.text, name.text.split()
    if COUNTRY_BY_NAME.get(text) in COUNTRIES:
        yield HypernymMatch(("country",), "known country", text)
    elif len(words) > 1 and not name.is_person:
        prefix = next((noun for w, noun in name_words.NAMING_OPENERS.items() if text.startswith(f"{w} ")), "")
        head = name_words.NAMING_HEADS.get(words[-1], "") if " of " not in text else ""
        is_unambiguous = prefix == "university" or len(words) == 2 + (" " in prefix)
        if hypernym := head or (prefix if is_unambiguous else ""):
            yield HypernymMatch(tuple(hypernym.split()), "in the name", text)


def _match_title(name: Name, before: str, text: str) -> Iterator[HypernymMatch]:
    if not (match := _WORDS_BEFORE.search(before)):
        return
    words = match.group().split()
    if not name.is_person:
        is_noun = words[-2:-1] not in (["to"], ["will"])
        if words[-1] in name_words.ORGANIZATION_HYPERNYMS and is_noun and not name.is_location:
            yield HypernymMatch((words[-1],), "title", " ".join([*words[-2:], text]))
    elif office := _OFFICE_BEFORE.search(before):
        if role := _parse_role(f"{office[1]}{office[2]}".split()):
            yield HypernymMatch(role, "title", f"{office.group()}{text}")
    elif role := _parse_role(words):
        modifiers = (" ".join(words[: -len(role)][-count:]) for count in (2, 1))
        nationality = next(filter(COUNTRY_BY_DEMONYM.__contains__, modifiers), "")
        yield HypernymMatch(
            role, "title", " ".join([*nationality.split(), *words[-len(role) :], text]), nationality
        )


def _match_location_type(name: Name, before: str, text: str) -> Iterator[HypernymMatch]:
    """In "the Kivu province of Congo" or "the capital city of Goa", `text` is the enclosing location."""
    if name.is_person or not before.endswith(" of ") or not (match := _LOCATION_OF.search(before)):
        return
    word, noun = match.groups()
    is_modifier = word.lower() in STOP_WORDS or word in COUNTRY_BY_DEMONYM or word.islower()
    is_part = word in ("capital", "largest") or (noun in ("district", "island") and word != "the")
    if is_modifier and not is_part:
        yield HypernymMatch((noun,), "kind of place", f"{match.group()}{text}")


def _match_apposition(name: Name, before: str, text: str, after: str) -> Iterator[HypernymMatch]:
    """In "the head of Acme, a lawyer," the apposition does not describe Acme."""
    attaches_earlier = before.endswith(", ") or (not name.is_location and before.endswith(_PREPOSITIONS))
    if attaches_earlier or not (match := _APPOSITION.match(after)):
        return
    phrase = match[1].split()
    heads = name_words.LOCATION_HYPERNYMS if name.is_location else name_words.ORGANIZATION_HYPERNYMS
    if name.is_person:
        heads = name_words.ROLES
    is_organization = not name_words.ORGANIZATION_WORDS.isdisjoint(text.lower().split())
    if " " in text and not (name.is_location or is_organization):
        heads |= name_words.ROLES
    if phrase[-1] in heads - _VAGUE_ROLES and STOP_WORDS.isdisjoint(phrase):
        yield HypernymMatch(_parse_role(phrase) or (phrase[-1],), "apposition", text + match.group())


def _match_such_as(before: str, text: str, after: str) -> Iterator[HypernymMatch]:
    if "such as" in before and (match := _SUCH_AS.search(before)) and match[1] not in ("of", "in"):
        hypernym = singularize(match[2])
        is_list_item = not after[:1].isspace() or STOP_WORDS.issuperset(after.split()[:1])
        if is_plural(match[2]) and hypernym not in _NON_HYPERNYMS and is_list_item:
            yield HypernymMatch((hypernym,), "such as", f"{match[2]} such as {text}")


def _parse_role(words: list[str]) -> tuple[str, ...]:
    *modifiers, head = (word.lower() for word in words)
    role = name_words.SHORT_ROLES.get(head.rstrip("."), head.rstrip("."))
    is_privative = not _PRIVATIVE_MODIFIERS.isdisjoint(modifiers[-1:])
    if role not in name_words.ROLES or role in _VAGUE_ROLES or is_privative:
        return ()
    qualifiers = list(takewhile(name_words.ROLE_QUALIFIERS.__contains__, reversed(modifiers)))
    return (*reversed(qualifiers), role)
