"""Methods that find nodes, with one module for each method."""
