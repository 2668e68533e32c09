"""Recommendation (GIANT 5.4): ranks candidate documents by a profile of the reading history."""
