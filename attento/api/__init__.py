"""The Python API. The CLI and the GraphQL server are thin layers over it."""
