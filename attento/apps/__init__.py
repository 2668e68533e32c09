"""What the ontology is for (GIANT 4): each application builds an index and answers from it."""
