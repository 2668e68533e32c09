"""The GraphQL operation of each feature, and its inputs, sampled from a synthetic log and its graph."""

import random
from pathlib import Path

import load
import polars as pl
from synthetic_words import insert_typo

from attento import Attento

OPERATIONS = {
    "concept": "query ($x: String!) { concept(name: $x) { entities { id name } } }",
    "document": "query ($x: ID!) { document(id: $x) { entities { name ancestors { name kind } } } }",
    "search": "query ($x: String!) { search(text: $x) { id name } }",
    "tag": load.TAG_QUERY.replace("$documents", "$x"),
    "rewrite": "query ($x: String!) { rewrite(query: $x) { rewrites entities { name } documents { id } } }",
    "keywords": "query ($x: String!) { suggestKeywords(seed: $x) { text score nonObvious } }",
    "story": "query ($x: ID!) { storyTree(event: $x) { branches { name events { name } } } }",
    "recommend": "query ($x: [DocumentInput!]!) { recommend(history: $x) { id score because } }",
}


def sample_inputs(files: list[Path], client: Attento, count: int, seed: int = 0) -> dict[str, list]:
    """Return `count` values of each operation's variable. Half of the queries get a new typo."""
    rng = random.Random(seed)
    clicks = pl.concat(pl.read_csv(file, columns=["query", "title"], n_rows=200_000) for file in files)

    def sample_property(label: str, field: str) -> list[str]:
        values = client.graph.read(f"MATCH (n:{label}) RETURN collect(n.{field})")[0][0]
        return rng.choices(sorted(values), k=count)

    def sample_queries() -> list[str]:
        queries = clicks["query"].sample(count, with_replacement=True, seed=rng.getrandbits(32))
        return [
            insert_typo(query, rng) if index % 2 and len(query) > 3 else query
            for index, query in enumerate(queries)
        ]

    titles = clicks["title"].unique().sort().to_list()
    document_ids = [sample_property("Document", "id") for _ in range(3)]
    return {
        "concept": sample_property("Concept", "name"),
        "document": document_ids[0],
        "search": sample_queries(),
        "tag": [
            [{"title": rng.choice(titles), "text": ". ".join(rng.choices(titles, k=6))}] for _ in range(count)
        ],
        "rewrite": sample_queries(),
        "keywords": sample_queries(),
        "story": sample_property("Event", "id"),
        "recommend": [[{"id": id_} for id_ in history] for history in zip(*document_ids, strict=True)],
    }
