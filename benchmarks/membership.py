"""Measure the coverage and precision of concept membership on the workspaces that builds.py writes.

python benchmarks/membership.py DATA SCRATCH

A rated row of `hardware` is predicted relevant if its document's entity is a member of its query's concept.
"""

import csv
import gzip
import json
import sys
from pathlib import Path

from attento import Attento, Kind

MIN_RELEVANT_RATING = 2.33

data_directory, scratch_directory = Path(sys.argv[1]), Path(sys.argv[2])


def load_memberships(log):
    """Return the entity id of each catalog document, and the (node id, concept id) pairs of IS_A edges."""
    text = (scratch_directory / f"{log}.jsonl").read_text(encoding="utf-8")
    records = [json.loads(line) for line in text.split("\n") if line]
    kinds = {record["id"]: record["kind"] for record in records if "kind" in record}
    edges = [record for record in records if "source" in record]
    entity_ids = {edge["source"]: edge["target"] for edge in edges if edge.get("role") == "self"}
    memberships = {
        (edge["source"], edge["target"])
        for edge in edges
        if edge["type"] == "IS_A" and kinds[edge["target"]] == "CONCEPT"
    }
    return entity_ids, memberships


for log in ("movies", "hardware"):
    entity_ids, memberships = load_memberships(log)
    covered = {source for source, _ in memberships} & set(entity_ids.values())
    coverage = len(covered) / len(set(entity_ids.values()))
    print(f"{log}: {coverage:.1%} of items have a concept among their ancestors")

with gzip.open(data_directory / "hardware/gold.csv.gz", "rt", encoding="utf-8") as file:
    rows = [
        (row["query"], row["doc_id"], float(row["rating"]) >= MIN_RELEVANT_RATING)
        for row in csv.DictReader(file)
    ]
queries = sorted({query for query, _, _ in rows})
with Attento(scratch_directory / "hardware") as client:
    concepts = dict(zip(queries, client.reader.find_by_name(queries, Kind.CONCEPT, False), strict=True))
predicted_labels = [
    is_relevant
    for query, doc_id, is_relevant in rows
    if concepts[query] and (entity_ids.get(doc_id), concepts[query].id) in memberships
]
true_positive_count = sum(predicted_labels)
precision = true_positive_count / len(predicted_labels)
recall = true_positive_count / sum(is_relevant for *_, is_relevant in rows)
print(f"precision {precision:.3f} at recall {recall:.3f}")
