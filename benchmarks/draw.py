"""Print a seeded random sample of an export's nodes or edges for labeling, and the population size.

python benchmarks/draw.py EXPORT.jsonl CONCEPT|ENTITY|EVENT|TOPIC|IS_A|INVOLVES|CORRELATES [SEED]
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

SAMPLE_SIZE = 100

records = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").split("\n") if line]
names = {record["id"]: record["name"] for record in records if "kind" in record}
children = defaultdict(list)
for record in records:
    if record.get("type") == "IS_A":
        children[record["target"]].append(names[record["source"]])

population = [record for record in records if record.get("kind", record.get("type")) == sys.argv[2]]
population.sort(key=lambda record: record.get("id") or (record["source"], record["target"]))
print(f"{len(population):,} in total")
rng = random.Random(int(sys.argv[3]) if sys.argv[3:] else 1)
for record in rng.sample(population, min(SAMPLE_SIZE, len(population))):
    if "kind" in record:
        print(record["name"], sorted(children[record["id"]])[:3], sep="\t")
    else:
        print(names[record["source"]], names[record["target"]], record["evidence"], sep="\t")
