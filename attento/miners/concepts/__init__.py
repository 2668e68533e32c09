"""Concept mining from query clusters."""
