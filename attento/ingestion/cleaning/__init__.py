"""Cleaning, with one module per value type. Functions operate on whole columns."""
