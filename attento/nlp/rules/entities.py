"""Language-specific rules of entity mining, and the records that they exchange. The defaults abstain."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from attento.config.entities import EntityConfig

NO_DOCUMENT = -1


class Passage(NamedTuple):
    document: int
    text: str
    in_title: bool


class Query(NamedTuple):
    text: str
    raw_text: str
    user_count: int
    is_publishable: bool
    has_item_clicks: bool
    clicked_titles: Sequence[str]
    """Empty if the query is not publishable or has clicks on catalog items."""


class HypernymMatch(NamedTuple):
    """A match of a Hearst pattern. `hypernym` is singular; `method` and `text` become the edge's evidence."""

    hypernym: tuple[str, ...]
    method: str
    text: str
    nationality: str = ""


@dataclass(slots=True)
class Name:
    forms: Counter[str] = field(default_factory=Counter)
    documents: set[int] = field(default_factory=set)
    is_person: bool = False
    is_location: bool = False
    is_list_item: bool = False
    """Titles enumerate it with others, so there it is a name even if it is also a common word."""
    hypernym_matches: list[HypernymMatch] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return min(self.forms, key=lambda form: (-self.forms[form], form.isupper(), form))

    def add_variant(self, other: "Name") -> None:
        self.variants += [*sorted(other.forms), *other.variants]
        self.documents |= other.documents
        self.is_person |= other.is_person
        self.is_location |= other.is_location
        self.hypernym_matches += other.hypernym_matches


Names = dict[str, Name]
"""Keyed by `to_name_key`."""


@dataclass
class NameRecognizer:
    """Recognizes names in one language, given the `pages` and media `descriptions` in that language."""

    pages: Sequence[Passage]
    descriptions: Sequence[Passage]
    config: "EntityConfig"

    def extract_page_names(self, queries: Sequence[Query], titles: Sequence[str]) -> Names:
        """Return the names in `pages` and `queries`. `titles` are those of the pages in every language."""
        return {}

    def extract_description_names(self, documents: Container[int]) -> Names:
        return {}

    def format_person_name(self, words: Sequence[str]) -> str:
        """Return the lower-case `words` written as a person's name, or "" if they are not one."""
        return ""

    def is_valid_media_name(self, key: str, names: Names) -> bool:
        """Return False if `key` is no name, or only another form of one of `names`."""
        return True

    def get_surname(self, name: Name) -> str:
        return ""

    def is_common_word(self, text: str) -> bool:
        return False

    def is_mention(self, form: str, name: Name, text: str, start: int, end: int, is_prose: bool) -> bool:
        """Return whether `text[start:end]`, which matches `form` when case is ignored, refers to `name`."""
        return True


class EntityRules:
    hypernym_heads: frozenset[str] = frozenset()
    """Head nouns that are the parent of their compounds, as "minister" is of "foreign minister"."""

    def load_recognizer_class(self) -> type[NameRecognizer]:
        return NameRecognizer

    def format_hypernym(self, hypernym: tuple[str, ...]) -> tuple[str, ...]:
        """Return the words of the concept name for `hypernym`."""
        return hypernym

    def is_dictionary_word(self, word: str) -> bool:
        return False

    def is_distinctive(self, word: str) -> bool:
        """Return whether two texts that share `word` are likely to have the same subject."""
        return False

    def is_demonym(self, name: str) -> bool:
        """Return whether `name`, singular or plural, denotes a nationality, ethnicity or religion."""
        return False

    def is_person_title(self, word: str) -> bool:
        return False
