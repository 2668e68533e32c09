"""Request limits and cache sizes, read from environment variables."""

import graphql
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from attento.errors import AttentoError
from attento.graphql.errors import InvalidRequestError

MEGABYTE = 1 << 20

Fragments = dict[str, graphql.FragmentDefinitionNode]


class Limits(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True)

    max_body_megabytes: PositiveInt = Field(default=16, alias="ATTENTO_MAX_BODY_MEGABYTES")
    max_tokens: PositiveInt = Field(default=50_000, alias="ATTENTO_MAX_TOKENS")
    max_depth: PositiveInt = Field(default=12, alias="ATTENTO_MAX_DEPTH")
    max_aliases: PositiveInt = Field(default=100, alias="ATTENTO_MAX_ALIASES")
    max_fields: PositiveInt = Field(default=500, alias="ATTENTO_MAX_FIELDS")
    max_input_list_length: PositiveInt = Field(default=5000, alias="ATTENTO_MAX_BATCH")
    max_query_characters: PositiveInt = Field(default=20_000, alias="ATTENTO_MAX_QUERY_CHARACTERS")
    max_objects: PositiveInt = Field(default=200_000, alias="ATTENTO_MAX_OBJECTS")
    """The default admits a full `tag` batch, whose size is known only after all of its work is done."""
    max_response_megabytes: PositiveInt = Field(default=32, alias="ATTENTO_MAX_ANSWER_MEGABYTES")
    timeout_seconds: PositiveFloat = Field(default=30, alias="ATTENTO_MAX_SECONDS")
    max_concurrent_requests: PositiveInt = Field(default=512, alias="ATTENTO_MAX_REQUESTS")
    response_cache_megabytes: NonNegativeInt = Field(default=64, alias="ATTENTO_CACHE_MEGABYTES")
    operation_cache_size: NonNegativeInt = Field(default=256, alias="ATTENTO_CACHED_OPERATIONS")

    @classmethod
    def from_environment(cls) -> "Limits":
        try:
            return cls()
        except ValidationError as error:
            details = error.errors()[0]
            raise AttentoError(f"{details['loc'][0]} is not valid: {details['msg']}.") from None

    def check_list_length(self, length: int) -> None:
        if length > (limit := self.max_input_list_length):
            raise InvalidRequestError(f"A list may have {limit:,} items, not {length:,}; send it in parts.")

    def get_response_size_error(self, object_count: int, byte_count: int) -> AttentoError | None:
        if object_count <= self.max_objects and byte_count <= self.max_response_megabytes * MEGABYTE:
            return None
        return AttentoError(
            f"The response would exceed {self.max_objects:,} objects or "
            f"{self.max_response_megabytes} MB; lower `first` or request fewer fields."
        )

    def get_query_size_error(self, character_count: int) -> AttentoError | None:
        if character_count <= self.max_query_characters:
            return None
        return AttentoError(
            f"The queries that one request rewrites may have {self.max_query_characters:,} characters "
            "in total; split it into several."
        )

    def check_complexity(self, document: graphql.DocumentNode, fragments: Fragments) -> None:
        """Walk `document` with its fragments expanded, and raise at the first limit that it exceeds."""
        field_count = alias_count = 0
        visited_fragment_ids: set[int] = set()

        def visit_selections(
            selection_set: graphql.SelectionSetNode | None, depth: int | None, fragment_path: tuple[str, ...]
        ) -> None:
            """`depth` is None inside introspection, which is always deep and has its own validation rule."""
            nonlocal field_count, alias_count
            for node in selection_set.selections if selection_set else ():
                field_count += 1
                _check_count(field_count, self.max_fields, "fields")
                if isinstance(node, graphql.FieldNode):
                    alias_count += node.alias is not None
                    _check_count(alias_count, self.max_aliases, "aliases")
                    _check_count(depth or 0, self.max_depth, "levels of depth")
                    child_depth = None if depth is None or node.name.value.startswith("__") else depth + 1
                    visit_selections(node.selection_set, child_depth, fragment_path)
                elif isinstance(node, graphql.InlineFragmentNode):
                    visit_selections(node.selection_set, depth, fragment_path)
                elif isinstance(node, graphql.FragmentSpreadNode):
                    name = node.name.value
                    if name not in fragment_path and (fragment := fragments.get(name)):
                        visited_fragment_ids.add(id(fragment))
                        visit_selections(fragment.selection_set, depth, (*fragment_path, name))

        for node in document.definitions:
            if isinstance(node, graphql.OperationDefinitionNode):
                visit_selections(node.selection_set, 1, ())
        for node in document.definitions:
            if isinstance(node, graphql.FragmentDefinitionNode) and id(node) not in visited_fragment_ids:
                visit_selections(node.selection_set, 1, (node.name.value,))


def _check_count(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InvalidRequestError(f"An operation may have at most {limit:,} {unit}; split it into several.")
