"""The roles and triggers of an English event."""

from collections.abc import Iterator
from itertools import chain

from attento.nlp.en import event_words
from attento.nlp.en.clauses import Clause
from attento.nlp.en.events.titles import is_news_verb
from attento.nlp.en.inflection import singularize
from attento.nlp.en.verbs import lemmatize_verb
from attento.nlp.rules.events import EntitySpan, EventText, RoleName
from attento.nlp.tokenization import split_words

ARGUMENT_LABELS = ("nsubj", "nsubjpass", "dobj")
_EMPTY_VERBS = event_words.LIGHT_VERBS | event_words.STATE_VERBS | {"say"}


def classify_role(mention: EntitySpan, event: EventText, clause: Clause) -> RoleName | None:
    word = clause.find_span_head(mention.start, mention.end)
    if word is None or not clause.is_in_main_clause(word):
        return None
    label, head, is_location = clause.labels[word], clause.heads[word], mention.is_location
    is_predicted_location = any(mention.text in location for location in event.predicted_locations)
    previous = next((w for w in reversed(split_words(event.text[: mention.start])) if w != "the"), "")
    follows_preposition = previous in event_words.LOCATION_PREPOSITIONS and label not in ("compound", "poss")
    if is_location and (clause.is_locative(word) or follows_preposition):
        return None if clause.is_descriptive(word) else "location"
    if is_location and label == "dobj" and clause.get_lemma(head) in ("hit", "strike"):
        return "location"
    if follows_preposition and is_predicted_location:
        # A building or a venue, which the entity miner does not type as a location.
        return "location" if mention.text in event.name and previous != "in" else None
    if is_location and is_predicted_location and label == "appos":
        return None
    is_argument = not is_location and label in ARGUMENT_LABELS and head == clause.verb
    return "entity" if mention.text in event.name or is_argument else None


def extract_triggers(event: EventText, clause: Clause | None) -> list[str]:
    name_words = split_words(event.name)
    predicted = set(chain(*map(split_words, event.predicted_triggers)) if clause else name_words)
    verbs = list(_extract_predicates(clause, predicted)) if clause else []
    if not event.text.endswith(".") and not any(verb.split()[0] in event_words.NEWS_VERBS for verb in verbs):
        verbs = [lemmatize_verb(w) for w in name_words[1:] if w in predicted and is_news_verb(w)][:1] or verbs
    verbs = [verb for verb in verbs if verb not in _EMPTY_VERBS and verb.replace(" ", "").isalpha()]
    candidates = _extract_head_nouns(clause) if clause else name_words
    nouns = [singularize(word) for word in candidates if word in predicted]
    return verbs + [noun for noun in nouns if noun in event_words.EVENT_NOUNS]


def _extract_predicates(clause: Clause, predicted: set[str]) -> Iterator[str]:
    if (verb := clause.verb) is None or clause.find_child(verb, "nsubj", "nsubjpass") is None:
        return
    if clause.get_lemma(verb) in _EMPTY_VERBS:
        verb = clause.find_child(verb, "xcomp") or verb
    if clause.lowered[verb] in predicted and clause.is_verb(verb) and clause.find_child(verb, "neg") is None:
        yield clause.get_phrasal_lemma(verb)
    # "makes landfall"
    noun = clause.find_child(verb, "dobj") if clause.get_lemma(verb) in ("begin", "make", "start") else None
    if noun and clause.pos[noun] == "NOUN" and clause.lowered[noun] in predicted:
        yield singularize(clause.lowered[noun])


def _extract_head_nouns(clause: Clause) -> Iterator[str]:
    """Yield the nouns that may denote the event: the subject, or the object of "by", "during" or "in"."""
    if (head := clause.verb) is None:
        head = clause.root
        yield clause.lowered[head]
    for child in clause.children[head]:
        if clause.labels[child] == "nsubj":
            yield clause.lowered[child]
        elif clause.lowered[child] in ("by", "during", "in"):
            yield from (clause.lowered[w] for w in clause.children[child] if clause.labels[w] == "pobj")
