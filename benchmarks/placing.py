"""Measure zero-shot category classification on `news`, with its category labels withheld.

python benchmarks/placing.py DATA
"""

import sys
from collections import Counter
from pathlib import Path

from attento.corpus.loading import load_corpus
from attento.linkers.category_classifier import classify_by_embedding
from attento.miners.categories import CategoryTree
from attento.nlp.models import TextModels
from attento.ontology.records import Document

# Categories with fewer documents are misspellings of the others.
MIN_DOCUMENT_COUNT = 50

rows = load_corpus([Path(sys.argv[1]) / "news/documents.jsonl"]).documents.to_dicts()
document_counts = Counter(row["category"] for row in rows)
rows = [row for row in rows if document_counts[row["category"]] >= MIN_DOCUMENT_COUNT]
names = sorted({row["category"] for row in rows})
tree = CategoryTree([[name] for name in names], names)
predictions = classify_by_embedding(
    [Document(row["doc_id"], row["title"]) for row in rows], tree, TextModels()
)
is_correct = [
    path == tree.resolve_path(row["category"])
    for row, (path, _) in zip(rows, predictions, strict=True)
    if path
]
coverage, accuracy = len(is_correct) / len(rows), sum(is_correct) / len(is_correct)
print(f"{coverage:.1%} of {len(rows):,} classified, {accuracy:.1%} correctly")
