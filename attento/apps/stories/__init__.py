"""Story trees (GIANT 4): an event, the events most related to it, and the branches that they form."""
