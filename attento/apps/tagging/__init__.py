"""Document tagging (GIANT 4): entities, concepts, events, topics and categories, each with a reason."""
