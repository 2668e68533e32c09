"""Queries on the dependency tree of the first sentence of an English title. A `word` is a token index."""

from attento.nlp.annotation import Annotation
from attento.nlp.en.event_words import LOCATION_PREPOSITIONS, PARENTHETICAL_PREPOSITIONS, SPEECH_VERBS
from attento.nlp.en.verbs import lemmatize_verb

VERBAL_POS = ("VERB", "AUX")
_BACKGROUND_WORDS = PARENTHETICAL_PREPOSITIONS | {"after", "amid", "before", "following"}
_IDIOMS = (("swear", "in"), ("open", "fire"), ("set", "fire"), ("test", "positive"), ("plead", "guilty"))


class Clause:
    def __init__(self, parse: Annotation, min_tokens: int = 4) -> None:
        self.words, self.lowered = parse.words, [word.lower() for word in parse.words]
        self.tags, self.pos, self.entity_types = parse.tags, parse.parts_of_speech, parse.entity_types
        self.starts, self.heads, self.labels = parse.starts, parse.heads, parse.dependencies
        self.children: list[list[int]] = [[] for _ in self.words]
        roots: list[int] = []
        for word, head in enumerate(self.heads):
            (roots if word == head else self.children[head]).append(word)
        self.root = next((root for root in roots if len(self.get_subtree(root)) >= min_tokens), roots[0])

    @property
    def verb(self) -> int | None:
        """The verb of the event: in "Police say a bridge collapsed" it is "collapsed"."""
        if self.pos[self.root] not in VERBAL_POS:
            return None
        reported = self.find_child(self.root, "ccomp")
        if reported is not None and self.get_lemma(self.root) in SPEECH_VERBS and self.is_verb(reported):
            return reported
        return self.root

    def is_verb(self, word: int) -> bool:
        return self.tags[word].startswith("VB")

    def find_child(self, word: int, *labels: str) -> int | None:
        return next((child for child in self.children[word] if self.labels[child] in labels), None)

    def get_lemma(self, verb: int) -> str:
        return lemmatize_verb(self.lowered[verb])

    def get_phrasal_lemma(self, verb: int) -> str:
        """Return the lemma with its particle: "shoot down"."""
        lemma = self.get_lemma(verb)
        is_idiom = (lemma, *self.words[verb + 1 : verb + 2]) in _IDIOMS
        particle = verb + 1 if is_idiom else self.find_child(verb, "prt")
        return lemma if particle is None else f"{lemma} {self.lowered[particle]}"

    def get_subtree(self, word: int) -> list[int]:
        subtree = [word]
        for member in subtree:
            subtree += self.children[member]
        return sorted(subtree)

    def find_span_head(self, start: int, end: int) -> int | None:
        """Return the syntactic head of the words between the character offsets `start` and `end`."""
        span = [word for word, offset in enumerate(self.starts) if start <= offset < end]
        return next((w for w in reversed(span) if self.heads[w] == w or self.heads[w] not in span), None)

    def get_path_to_root(self, word: int) -> list[int]:
        path = [word]
        while self.heads[path[-1]] != path[-1]:
            path.append(self.heads[path[-1]])
        return path

    def is_in_main_clause(self, word: int) -> bool:
        """Return False for a word in the background, the source or a comparison."""
        *path, root = self.get_path_to_root(word)
        return root == self.root and not any(
            self.labels[step] in ("advcl", "parataxis", "relcl") or self.lowered[step] in _BACKGROUND_WORDS
            for step in path
        )

    def is_descriptive(self, word: int) -> bool:
        """Return whether `word` only modifies a noun: "reports from Hanoi", "a fly found in Peru"."""
        return any(
            self.lowered[step] in ("about", "against", "for", "from", "over") or self.labels[step] == "acl"
            for step in self.get_path_to_root(word)
        )

    def is_locative(self, word: int) -> bool:
        """Return whether `word` locates the event: "in Lyon", and both names in "near Lyon, France"."""
        for step in self.get_path_to_root(word):
            if self.labels[step] == "prep" and self.lowered[step] != "of":
                return self.lowered[step] in LOCATION_PREPOSITIONS
            if self.labels[step] not in ("appos", "conj", "pobj", "prep", "poss", "npadvmod"):
                break
        return False
