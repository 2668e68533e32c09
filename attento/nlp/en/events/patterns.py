"""The verb-object pattern of an English event."""

from attento.nlp.en import event_words
from attento.nlp.en.clauses import Clause
from attento.nlp.en.cue_words import VAGUE_NOUNS
from attento.nlp.en.inflection import is_countable, singularize
from attento.nlp.rules.events import EventText, Pattern, PatternMatch

_MAX_MODIFIERS = 3


def match_pattern(event: EventText, clause: Clause, triggers: tuple[str, ...]) -> PatternMatch | None:
    if (verb := clause.verb) is None or (subject := clause.find_child(verb, "nsubj", "nsubjpass")) is None:
        return None
    lemma = clause.get_phrasal_lemma(verb)
    has_modal = any(clause.tags[w] == "MD" and clause.lowered[w] != "will" for w in clause.children[verb])
    if lemma not in triggers or has_modal or clause.get_lemma(verb) in event_words.MEASURE_VERBS:
        return None
    is_passive, offset = clause.labels[subject] == "nsubjpass", clause.starts[subject]
    entity = next((m.entity for m in event.mentions if m.start <= offset < m.end and not m.is_demonym), None)
    head = subject if is_passive and not entity else clause.find_child(verb, "dobj")
    if head is None:
        is_intransitive = entity and not is_passive and lemma in event_words.COMPLETE_VERBS
        return PatternMatch(Pattern(lemma), entity) if is_intransitive else None
    noun = singularize(clause.lowered[head])
    if noun in VAGUE_NOUNS | event_words.EMPTY_OBJECTS or not _is_complete_object(head, verb, clause):
        return None
    modifiers, complement = _extract_modifiers(head, clause), ""
    if clause.words[head + 1 : head + 2] == ("of",) and clause.find_child(head + 1, "pobj") == head + 2:
        if clause.words[head + 2].isupper():
            modifiers.append(clause.words[head + 2])
        elif clause.tags[head + 2] == "NN":
            complement = f"of {clause.lowered[head + 2]}"
    left_children = {clause.lowered[word] for word in clause.children[head] if word < head}
    has_determiner = not left_children.isdisjoint(("a", "an", "its", "their", "the"))
    is_counted = noun != clause.lowered[head] or (has_determiner and is_countable(noun))
    pattern = Pattern(lemma, tuple(modifiers), noun, complement)
    return PatternMatch(pattern, None if is_passive else entity, is_counted)


def _is_complete_object(noun: int, verb: int, clause: Clause) -> bool:
    """Return whether `verb` acts on `noun` itself, unlike in "no cases" or "announces the closure of"."""
    following = clause.words[noun + 1 : noun + 2]
    return (
        clause.pos[noun] == "NOUN"
        and clause.lowered[noun].isalpha()
        and following != ("-",)
        and not clause.get_phrasal_lemma(verb).endswith(f" {clause.lowered[noun]}")
        and clause.pos[noun + 1 : noun + 2] != ("NOUN",)
        and not (following == ("of",) and clause.get_lemma(verb) in ("accuse", "announce", "order"))
        and not any(clause.lowered[word] in ("no", "zero") for word in clause.children[noun])
    )


def _extract_modifiers(noun: int, clause: Clause) -> list[str]:
    """Return the adjectives and nouns directly before `noun`."""
    modifiers: list[str] = []
    for word in reversed(range(max(noun - _MAX_MODIFIERS, 0), noun)):
        is_modifier = clause.heads[word] == noun and clause.labels[word] in ("amod", "compound")
        text, lowered = clause.words[word], clause.lowered[word]
        is_content_word = text[0].isalpha() and lowered not in event_words.EMPTY_MODIFIERS
        if not is_modifier or not is_content_word or clause.children[word]:
            break
        if lowered not in event_words.SILENT_MODIFIERS:
            modifiers.insert(0, text if text.isupper() or clause.entity_types[word] else lowered)
    return modifiers
