"""Entity linking: a document's key entities, and the franchises that it mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from attento.apps.tagging.name_index import AmbiguityLevel, NameIndex
from attento.apps.tagging.overlay import CorrectionOverlay
from attento.apps.tagging.preprocessing import Batch, Passage, Vocabulary
from attento.apps.tagging.records import TagCandidate
from attento.apps.tagging.surface_forms import SurfaceFormMatcher
from attento.config.tagging import TaggingConfig
from attento.nlp import capitalization
from attento.nlp.languages import LEXICON
from attento.nlp.name_matching import NameMatch, matches_capitalization, select_longest_matches
from attento.nlp.terms import to_term
from attento.numeric.sparse import get_row
from attento.runtime.preemption import iterate_preemptibly

_NEXT_CAPITALIZED = re.compile(r"[ -]([A-Z][\w]*|\d\b)")
_PREVIOUS_MID_SENTENCE = re.compile(r"(?<=[\w,] )([A-Z]\w*)[ -]$")
_PREVIOUS_CAPITALIZED = re.compile(r"\b([A-Z]\w*) $")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])[\s\"“‘'(]*$")
_WORD = re.compile(r"\w+")
_CLAUSE_END = re.compile(r"[.,;] ")
_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "《": "》", "*": "*"}
_WINDOW_SIZE = 40
_SALIENCE_DECAY_LENGTH = 100
_MAX_ACRONYM_LENGTH = 3


@dataclass(slots=True)
class _Mention:
    """All occurrences of one name in one document."""

    text: str
    forms: tuple[int, ...]  # One for each homonym.
    start: int  # The first offset in the title, or else in the text.
    count: int = 0
    in_title: bool = False
    is_title: bool = False
    is_capitalized: bool = False  # Where prose requires no capital.
    has_media_cue: bool = False  # Quoted, or next to a word such as "film".
    is_prefix: bool = True  # Every occurrence starts a longer name, such as "Toy Story 5".

    @property
    def salience(self) -> float:
        """The subject of a document is mentioned early and repeatedly."""
        score = (0.9 if self.in_title else 0.8) - 0.15 * min(self.start / _SALIENCE_DECAY_LENGTH, 1)
        return min(score + 0.08 * (self.count - 1), 0.9) - 0.25 * (self.text in LEXICON.country_by_demonym)


class NameTagger:
    def __init__(self, index: NameIndex, vocabulary: Vocabulary, config: TaggingConfig) -> None:
        self._index, self._terms, self._config = index, vocabulary.terms, config
        self._matcher = SurfaceFormMatcher(index.forms)
        self._node_rows = index.forms.node_rows.data
        self._is_media = index.is_media[index.forms.node_rows].data
        self._is_franchise = index.is_franchise[index.forms.node_rows].data

    def generate_candidates(self, batch: Batch, overlay: CorrectionOverlay) -> list[list[TagCandidate]]:
        texts = [text for passage in batch.passages for text in (passage.title, passage.text)]
        matches = self._matcher.find_all(texts)
        passages = iterate_preemptibly(batch.passages)
        mention_lists = list(map(self._collect_mentions, passages, matches[::2], matches[1::2]))
        pairs = [
            (row, self._node_rows[form])
            for row, mentions in enumerate(mention_lists)
            for mention in mentions
            for form in mention.forms
        ]
        similarities = iter(batch.compute_similarities(pairs, self._index.profiles))
        results = []
        for passage, mentions in zip(iterate_preemptibly(batch.passages), mention_lists, strict=True):
            candidates: list[TagCandidate] = []
            for mention in mentions:
                homonyms = [(form, next(similarities)) for form in mention.forms]
                candidates += self._link_mention(mention, homonyms, passage, overlay)
            candidates += overlay.generate_candidates(passage)
            results.append(sorted(candidates, key=lambda tag: -tag.score)[: self._config.max_entities])
        return results

    def _collect_mentions(
        self, passage: Passage, title_matches: list[NameMatch], text_matches: list[NameMatch]
    ) -> list[_Mention]:
        mentions: dict[tuple[int, ...], _Mention] = {}
        fields = (passage.title, title_matches, True), (passage.text, text_matches, False)
        for text, matches, in_title in fields:
            selected = select_longest_matches(self._filter_by_case(text, matches))
            is_prose = bool(selected) and capitalization.has_informative_case(text)
            for start, end, forms in selected:
                before, after = text[max(start - _WINDOW_SIZE, 0) : start], text[end : end + _WINDOW_SIZE]
                name, is_media = text[start:end], any(self._is_media[form] for form in forms)
                is_suffix, is_prefix = _detect_longer_name(name, before, after, is_media, is_prose)
                if is_suffix:
                    continue
                mention = mentions.setdefault(forms, _Mention(name, forms, start))
                mention.count += 1
                mention.in_title |= in_title
                mention.is_title |= in_title and start < 2 and end > len(text) - 2
                mention.is_capitalized |= is_prose and not (name.islower() or _SENTENCE_START.search(before))
                if is_media and _has_media_cue(name, before, after, self._index.ambiguity_levels[forms[0]]):
                    mention.has_media_cue = True
                mention.is_prefix &= is_prefix
        return list(mentions.values())

    def _filter_by_case(self, text: str, matches: list[NameMatch]) -> Iterator[NameMatch]:
        is_lower, is_upper = text.islower(), text.isupper()
        texts, media = self._index.forms.texts, self._is_media
        for start, end, forms in matches:
            name = text[start:end]
            if not is_lower and name[:1].isascii():
                forms = tuple(row for row in forms if _matches_case(texts[row], name, media[row], is_upper))
            if forms:
                yield NameMatch(start, end, forms)

    def _link_mention(
        self,
        mention: _Mention,
        homonyms: list[tuple[int, float]],
        passage: Passage,
        overlay: CorrectionOverlay,
    ) -> Iterator[TagCandidate]:
        """Select a franchise and an entity from `homonyms`, by context similarity and then by weight."""
        index, config = self._index, self._config
        ranked = sorted(homonyms, key=lambda pair: (-round(pair[1] * 20), pair[0]))
        has_franchise = False
        for is_franchise in (True, False):
            best = next((pair for pair in ranked if self._is_franchise[pair[0]] == is_franchise), None)
            if best is None or (mention.is_prefix and not (is_franchise and mention.in_title)):
                continue
            (form, similarity), row = best, self._node_rows[best[0]]
            if overlay.is_removed(index.ids[row], index.forms.texts[form]):
                continue
            if (evidence := self._find_evidence(mention, form, similarity, passage)) is None:
                continue
            may_be_remake = mention.is_title and bool(passage.text) and index.has_description[row]
            is_ambiguous = may_be_remake or (has_franchise and passage.text)
            if is_ambiguous and similarity < config.min_strong_name_similarity:
                continue
            is_prominent = mention.in_title or mention.has_media_cue
            if is_franchise and not is_prominent and similarity < config.min_name_similarity:
                continue
            has_franchise = is_franchise
            is_remake = may_be_remake and similarity < config.min_self_similarity
            is_self = mention.is_title and not is_franchise and not is_remake
            field = "the title" if mention.in_title else "the text"
            reason = f'name: "{mention.text}" is {"" if mention.is_title else "in "}{field}{evidence}'
            score = 1.0 if is_self else mention.salience + min(similarity, 0.45) / 5
            yield TagCandidate(index.ids[row], score, reason, is_self)

    def _find_evidence(self, mention: _Mention, form: int, similarity: float, passage: Passage) -> str | None:
        """Return the suffix of the reason, or None if `mention` lacks the evidence that `form` needs."""
        config, level = self._config, AmbiguityLevel(self._index.ambiguity_levels[form])
        looks_like_name = mention.is_capitalized or mention.is_title
        if level is AmbiguityLevel.NONE or (level is AmbiguityLevel.LOW and looks_like_name):
            return ""
        if mention.has_media_cue:
            return ", marked as the title of a work"
        threshold = config.min_name_similarity / (2 if level is AmbiguityLevel.LOW else 1)
        if level is AmbiguityLevel.HIGH or mention.text.islower():
            threshold = config.min_strong_name_similarity
        if similarity < threshold:
            return None
        # In a short text one term gives a high cosine: "Frozen pipes burst in winter" is not about the film.
        if not looks_like_name and mention.text.isascii():
            profile = set(get_row(self._index.profiles, self._node_rows[form])[0].tolist())
            shared = {term for term in passage.terms if self._terms.get(term) in profile}
            if len(shared) < config.min_context_terms and not any(map(capitalization.is_distinctive, shared)):
                return None
        return ", and the words around it fit"


def _matches_case(form: str, name: str, is_media: int, is_text_upper: bool) -> bool:
    is_acronym = name.isupper() and len(name) <= _MAX_ACRONYM_LENGTH and not is_text_upper
    if is_media and is_acronym and not form.isupper():
        return False
    # "The house" and "Love story" start sentences; the titles are "The House" and "Love Story".
    is_sentence_case = is_media and " " in form and name[1:].islower() and not form[1:].islower()
    return matches_capitalization(form, name) and not is_sentence_case


def _detect_longer_name(
    name: str, before: str, after: str, is_media: bool, is_prose: bool
) -> tuple[bool, bool]:
    """Return whether `name` ends a longer name, as in "Vernon Jordan", and whether it starts one."""
    previous, following = _PREVIOUS_MID_SENTENCE.search(before), _NEXT_CAPITALIZED.match(after)
    if is_media:
        is_sequel = bool(following and following[1].isdigit()) or after.startswith(": ")
        is_suffix = bool(is_prose and previous and previous[1].lower() not in LEXICON.stop_words)
        return is_suffix, is_sequel or bool(is_prose and following)
    if " " in name or name.isupper() or name in LEXICON.country_by_demonym:
        return False, False
    adjacent = _PREVIOUS_CAPITALIZED.search(before)
    # If case is uninformative, only a given name or "New" shows that the name is longer.
    is_suffix = bool(adjacent and (adjacent[1].lower() in LEXICON.given_names or adjacent[1] == "New"))
    is_suffix = is_suffix or bool(is_prose and (word := adjacent or previous) and _is_proper_noun(word[1]))
    allows_surname = name.lower() in LEXICON.given_names or (is_prose and name not in LEXICON.country_by_name)
    return is_suffix, bool(following and allows_surname and _is_proper_noun(following[1]))


@lru_cache(maxsize=1 << 16)
def _is_proper_noun(word: str) -> bool:
    is_common = word.lower() in LEXICON.stop_words or capitalization.is_dictionary_word(word.lower())
    is_attribute = capitalization.is_person_title(word) or capitalization.is_demonym(word)
    return word.isalpha() and not (is_common or word.isupper() or is_attribute)


def _has_media_cue(name: str, before: str, after: str, ambiguity_level: int) -> bool:
    if before and _QUOTES.get(before[-1]) == after.lstrip(",.")[:1] and not name.islower():
        return True
    window = 1 if ambiguity_level == AmbiguityLevel.HIGH or name.islower() else 3
    words = _WORD.findall(_CLAUSE_END.split(before)[-1])[-window:]
    words += _WORD.findall(_CLAUSE_END.split(after)[0])[:window]
    return any(to_term(word.lower()) in LEXICON.media_cue_words for word in words)
