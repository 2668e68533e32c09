"""Sparse operations, TF-IDF, normalization and nearest neighbors."""
