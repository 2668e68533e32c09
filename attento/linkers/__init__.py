"""Methods that find edges, with one module for each type of edge."""
