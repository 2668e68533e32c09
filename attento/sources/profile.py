"""The `SourceProfile` interface: how one type of document collection is recognized and mined."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from attento.config.concepts import SourceConfig
from attento.registry import Registry

if TYPE_CHECKING:
    from attento.nlp.language import Language
    from attento.sources.validator import ConceptValidator


class DocumentSample(NamedTuple):
    title: str
    tokens: tuple[str, ...]
    url: str | None
    language: "Language"


class SourceProfile:
    name: str
    """The name in the registry."""
    description: str
    """Completes "N documents were classified as ..." in the build report."""
    has_name_titles = False
    """Each document is an item whose title is its proper name: "Starhauler: Homeward"."""
    has_descriptive_titles = False
    """Each document is an item whose title describes it: "Acme 24 in. Oak Vanity"."""

    @property
    def is_catalog(self) -> bool:
        """Whether documents are entities themselves. Otherwise they only mention entities."""
        return self.has_name_titles or self.has_descriptive_titles

    def matches_collection(self, samples: Sequence[DocumentSample], config: SourceConfig) -> bool:
        """Return whether the collection with these `samples` (at least one) has this profile."""
        return False

    def get_validator_class(self) -> "type[ConceptValidator]":
        """Return the concept validator: by default, the built-in one for this type of title."""
        from attento.sources.media.concepts import MediaConceptValidator
        from attento.sources.products.concepts import ProductConceptValidator
        from attento.sources.web.concepts import PageConceptValidator

        if self.has_name_titles:
            return MediaConceptValidator
        return ProductConceptValidator if self.has_descriptive_titles else PageConceptValidator

    def __reduce__(self) -> "tuple[Callable[[str], SourceProfile], tuple[str]]":
        """Pickle by name, since profiles are compared by identity across processes."""
        return get_source_profile, (self.name,)


SOURCE_PROFILES: Registry[SourceProfile] = Registry(
    "attento.source_profiles",
    {
        "web": "attento.sources.web.profile:WebProfile",
        "media": "attento.sources.media.profile:MediaProfile",
        "products": "attento.sources.products.profile:ProductProfile",
    },
)
"""In detection order. The last one accepts any collection."""


def get_source_profile(name: str = "web") -> SourceProfile:
    """The default applies to documents without a title and to queries without a click."""
    return SOURCE_PROFILES[name]
