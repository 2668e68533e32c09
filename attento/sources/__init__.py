"""One `SourceProfile` for each type of document collection."""
