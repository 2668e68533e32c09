"""Shortens an English news sentence to an event name, by deleting words where the rest stays grammatical."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise

from attento.nlp.annotation import Annotation
from attento.nlp.en.clauses import VERBAL_POS, Clause
from attento.nlp.languages import LEXICON
from attento.nlp.word_lists import parse_word_set

MAX_HEADLINE_WORDS = 20
_MIN_NAME_WORDS = 5
_TARGET_NAME_WORDS = 10
_MAX_NAME_WORDS = 24
_MAX_SUBJECT_WORDS = 6

_SUBJECT_LABELS = parse_word_set("nsubj nsubjpass csubj expl")
_ARGUMENT_LABELS = parse_word_set("acomp agent attr case ccomp dative dobj neg oprd pcomp pobj prt xcomp")
_PARENTHETICAL_LABELS = parse_word_set("acl advcl appos parataxis relcl")
_BREAKS = parse_word_set(", ; : ( – — -- .")
_CLAUSE_OPENERS = parse_word_set("( after amid as because before despite due following while when")


def is_sentence(title: str) -> bool:
    """Return False for a headline, which is short and has no final period."""
    return len(title.split()) > MAX_HEADLINE_WORDS or bool(re.search(r"[^.\s]{3}\.$", title))


def capitalize_name(name: str) -> str:
    """Capitalize the first word, unless it has a capital, as "iPhone" does."""
    return name[:1].upper() + name[1:] if name.split(" ", 1)[0].islower() else name


def extract_main_clause(text: str, parse: Annotation) -> str:
    sentence = _Sentence(parse)
    core = sentence.select_core_words()
    lengths = list(accumulate(map(sentence.starts_word, core), initial=0))
    costs: dict[int, float] = {}
    break_count = 0
    for count, length in enumerate(lengths[1:], 1):
        if length <= _MAX_NAME_WORDS and sentence.can_cut(core[:count], core[count:]):
            length_cost = (length - _TARGET_NAME_WORDS) ** 2 / (6 if length < _TARGET_NAME_WORDS else 10)
            costs[count] = sentence.compute_cut_cost(core, count) + length_cost + 4 * break_count
            break_count += length >= _MIN_NAME_WORDS and sentence.has_break_after(core[count - 1])
    if costs:
        return capitalize_name(sentence.join_words(core[: min(costs, key=costs.__getitem__)]))
    # The parse allows no cut: use the first words, without trailing stop words or punctuation.
    core = core[: bisect_right(lengths, _MAX_NAME_WORDS // 2) - 1]
    while len(core) > 1 and sentence.lowered[core[-1]] in LEXICON.stop_words | _BREAKS:
        core.pop()
    return capitalize_name(sentence.join_words(core))


class _Sentence(Clause):
    def __init__(self, parse: Annotation) -> None:
        super().__init__(parse, _MIN_NAME_WORDS + 1)
        # "A happens; B happens" is often parsed with A as a child of B.
        for child in self.children[self.root]:
            following = self.words[self.get_subtree(child)[-1] + 1 :][:1]
            if child < self.root and self.labels[child] == "ccomp" and following in ((";",), (",",), (":",)):
                self.root = child
                break

    def starts_word(self, word: int) -> bool:
        return self.words[word][0].isalnum() and not self._is_attached(word)

    def _is_attached(self, word: int) -> bool:
        return word > 0 and self.starts[word - 1] + len(self.words[word - 1]) == self.starts[word]

    def select_core_words(self) -> list[int]:
        """Return the sentence from its subject on, without brackets and insertions before the verb."""
        sentence = self.get_subtree(self.root)
        subject = self.find_child(self.root, *_SUBJECT_LABELS)
        if subject is None or subject > self.root:
            return sentence
        subject_phrase = self.get_subtree(subject)
        dropped = set(range(subject_phrase[0]))
        has_long_subject = sum(map(self.starts_word, subject_phrase)) > _MAX_SUBJECT_WORDS
        for word in range(subject + 1, self.root):
            subtree = self.get_subtree(word)
            first, last = subtree[0], subtree[-1]
            if first <= subject or last >= self.root:
                continue
            is_between_commas = self.words[first - 1] == "," == self.words[last + 1]
            if is_between_commas and self.labels[word] in _PARENTHETICAL_LABELS:
                dropped.update(range(first - 1, last + 2))
            elif has_long_subject and self.labels[word] in ("acl", "relcl") and self.words[first - 1] != ",":
                dropped.update(range(first, last + 1))
        depth = 0
        for word in sentence:
            depth += self.words[word] in ("(", "[")
            if depth:
                dropped.add(word)
            depth -= depth > 0 and self.words[word] in (")", "]")
        return [word for word in sentence if word not in dropped or word == self.root]

    def can_cut(self, prefix: list[int], rest: list[int]) -> bool:
        last = prefix[-1]
        if self.words[last] in _BREAKS:
            return False
        if not any(self.words[word][0].isalnum() for word in rest):
            return True
        if last < self.root or self.labels[last] in ("cc", "mark", "prep", "aux") or self.pos[last] == "AUX":
            return False
        if self._is_attached(rest[0]) and (self.words[rest[0]] in "-–/" or self.words[rest[0]][0].isalnum()):
            return False
        if self.entity_types[last] and self.entity_types[last] == self.entity_types[rest[0]]:
            return False
        text = self.join_words(prefix)
        return not (
            text.count('"') % 2
            or any(text.count(pair[0]) > text.count(pair[1]) for pair in ("()", "[]", "“”", "‘’"))
            or any(self.heads[word] > last and word != self.root for word in prefix)
            or any(self.heads[word] <= last and self._is_required(word) for word in rest)
        )

    def _is_required(self, word: int) -> bool:
        label, head = self.labels[word], self.heads[word]
        if self.words[self.get_subtree(word)[0] - 1] in _BREAKS:
            return False
        if label == "prep" and self.pos[head] == "AUX":
            return word == head + 1
        if label == "conj":
            return self.words[self.heads[head]] == "between"
        return label in _SUBJECT_LABELS or label in _ARGUMENT_LABELS or self.words[word] == "of"

    def has_break_after(self, word: int) -> bool:
        if word + 1 == len(self.words):
            return True
        head = self._find_phrase_head(min(word + 2, len(self.words) - 1), word)
        is_list_item = self.labels[head] in ("cc", "conj") and self.pos[self.heads[head]] not in VERBAL_POS
        return self.words[word + 1] in _BREAKS - {"("} and not (self.words[word + 1] == "," and is_list_item)

    def _find_phrase_head(self, word: int, last: int) -> int:
        """Return the highest ancestor of `word` that is reached through words after `last`."""
        while self.heads[word] > last and self.heads[word] != word:
            word = self.heads[word]
        return word

    def compute_cut_cost(self, core: list[int], count: int) -> int:
        """Return 0 at a clause boundary, and the highest cost where a verb loses its complement."""
        last = core[count - 1]
        if count == len(core) or self.has_break_after(last):
            return 0
        next_word, next_head = self.words[core[count]], self._find_phrase_head(core[count], last)
        if next_word in _CLAUSE_OPENERS:
            return 1
        if self.pos[last] in (*VERBAL_POS, "ADJ", "ADV"):
            return 14
        # "orders the diplomats | to leave", "leaves seven miners | trapped"
        if self.tags[core[count]] in ("TO", "VBN", "JJ"):
            return 10
        # "announces a ban | on flights", "removes Maine | from the list"
        if next_word in ("against", "for", "from", "on", "with") and self.labels[last] in ("dobj", "conj"):
            return 10
        if next_word == "to" or self.labels[next_head] in ("cc", "conj", "punct"):
            return 6
        return 3 if self.pos[self.heads[next_head]] in VERBAL_POS else 4

    def join_words(self, words: list[int]) -> str:
        text = ""
        for previous, word in pairwise([-2, *words]):
            can_attach = previous == word - 1 or not self.words[word][0].isalnum()
            text += self.words[word] if can_attach and self._is_attached(word) else f" {self.words[word]}"
        return text.strip()
