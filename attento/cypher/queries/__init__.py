"""Statements that read the graph. Each takes many keys at once, so that callers can batch."""
