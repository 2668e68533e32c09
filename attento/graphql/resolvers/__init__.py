"""The GraphQL types and resolvers, one module per feature. They call `attento.api` only."""
