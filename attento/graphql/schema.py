"""The schema. Each feature declares its root fields in one class under `resolvers/`."""

import strawberry
from strawberry.tools import merge_types

from attento.graphql.resolvers import curation, keywords, lookups, recommendation, rewriting, stories, tagging

_FEATURES = (lookups, keywords, recommendation, curation, rewriting, stories, tagging)
_QUERY = merge_types("Query", tuple(module.Query for module in _FEATURES))

schema = strawberry.Schema(query=_QUERY, mutation=curation.Mutation)
