"""An operation is parsed, validated and planned once, and then executed any number of times."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any

import graphql
from graphql.execution import VariableValues, get_variable_values
from graphql.execution.collect_fields import FieldDetails, FragmentDetails, collect_fields, collect_subfields
from strawberry.schema.schema_converter import GraphQLCoreConverter

from attento.graphql.errors import InvalidRequestError
from attento.graphql.limits import Fragments, Limits
from attento.runtime.preemption import check_preemption, is_preemptible, iterate_preemptibly

MAX_ERRORS = 10

Plans = dict[str, list["PlannedField"]]
"""The selected fields by the name of their type, computed on first use."""


class PreemptibleList(list[Any]):
    """Adds a preemption point to each iteration of a library's loop over a long input list."""

    def __iter__(self) -> Iterator[Any]:
        return iterate_preemptibly(super().__iter__())


def make_lists_preemptible(values: dict[str, Any]) -> dict[str, Any]:
    return {
        key: PreemptibleList(value) if isinstance(value, list) else value for key, value in values.items()
    }


@dataclass(slots=True)
class PlannedField:
    key: str
    parent_type: graphql.GraphQLObjectType
    definition: graphql.GraphQLField
    details: list[FieldDetails]
    getter: Callable[[Any], Any] | None
    """Reads a field that has no resolver."""
    subfields: Plans = field(default_factory=dict)

    @property
    def node(self) -> graphql.FieldNode:
        return self.details[0].node


@dataclass(frozen=True)
class Operation:
    schema: graphql.GraphQLSchema
    definition: graphql.OperationDefinitionNode
    root_type: graphql.GraphQLObjectType
    fragments: Fragments
    root_fields: Plans | None
    """None if directives let variables select fields, so that each request needs a separate plan."""

    @property
    def is_mutation(self) -> bool:
        return self.definition.operation is graphql.OperationType.MUTATION

    @cached_property
    def _fragment_details(self) -> dict[str, FragmentDetails]:
        return {name: FragmentDetails(fragment) for name, fragment in self.fragments.items()}

    def coerce_variables(self, inputs: dict[str, Any], limits: Limits) -> VariableValues:
        stack: list[Any] = [inputs]
        while stack:
            if isinstance(value := stack.pop(), list | dict):
                check_preemption()
                limits.check_list_length(len(value))
                stack += value.values() if isinstance(value, dict) else value
        inputs = make_lists_preemptible(inputs) if is_preemptible() else inputs
        definitions = self.definition.variable_definitions or ()
        if isinstance(values := get_variable_values(self.schema, definitions, inputs, MAX_ERRORS), list):
            raise InvalidRequestError(*values)
        return values

    def plan_fields(
        self, type_: graphql.GraphQLObjectType, variables: VariableValues, parent: PlannedField | None = None
    ) -> list[PlannedField]:
        """Return the fields selected on `type_` under `parent`, or at the root if `parent` is None."""
        plans = parent.subfields if parent else {} if self.root_fields is None else self.root_fields
        if type_.name not in plans:
            scope = self.schema, self._fragment_details, variables
            if parent:
                collected = collect_subfields(*scope, self.definition, type_, parent.details)
            else:
                collected = collect_fields(*scope, type_, self.definition)
            fields = []
            for key, details in collected.grouped_field_set.items():
                if definition := self.schema.get_field(type_, name := details[0].node.name.value):
                    getter = (lambda _: type_.name) if name == "__typename" else _build_getter(definition)
                    fields.append(PlannedField(key, type_, definition, details, getter))
            plans[type_.name] = fields
        return plans[type_.name]


def _build_getter(definition: graphql.GraphQLField) -> Callable[[Any], Any] | None:
    declaration = definition.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    return attrgetter(declaration.python_name) if declaration and declaration.is_basic_field else None


def parse_operation(schema: graphql.GraphQLSchema, text: str, name: str | None, limits: Limits) -> Operation:
    try:
        document = graphql.parse(text, max_tokens=limits.max_tokens, max_comments=limits.max_tokens)
        nodes = (node for node in document.definitions if isinstance(node, graphql.FragmentDefinitionNode))
        fragments = {node.name.value: node for node in nodes}
        limits.check_complexity(document, fragments)  # First, as validation is quadratic in the field count.
        errors = graphql.validate(schema, document, max_errors=MAX_ERRORS, allow_empty_selection_sets=False)
    except graphql.GraphQLError as error:
        raise InvalidRequestError(error) from None
    except RecursionError:
        raise InvalidRequestError("The operation is nested too deeply; split it into several.") from None
    if errors:
        raise InvalidRequestError(*errors)
    definition = graphql.get_operation_ast(document, name)
    if not definition or not (root_type := schema.get_root_type(definition.operation)):
        raise InvalidRequestError("Send one operation, or set `operationName` to the one to execute.")
    return Operation(schema, definition, root_type, fragments, None if "@" in text else {})
