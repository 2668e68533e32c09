"""Node and edge records, ids and the graph's invariants. No I/O."""
