"""Aggregated tables, the click graph, traffic filters and the publication rule."""
