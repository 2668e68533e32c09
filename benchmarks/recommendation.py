"""The Reading measure, and what each type of tag adds to it.

    python benchmarks/recommendation.py DATA [--workspace DIR]

The build sees the articles alone. The weights were tuned on the even rows; the odd rows are held out.
Variety is the number of categories among the best five candidates, and the fraction of all candidates
that is among the best five for some reader.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from applications_setup import build_workspace, read_lines, write_lines
from sklearn.metrics import roc_auc_score

from attento.api.recommendation import load_recommender
from attento.apps.graph_view import StoredGraphView
from attento.apps.recommendation.scoring import ReaderProfile
from attento.apps.tagging.records import DocumentInput
from attento.config.recommendation import RecommendationConfig
from attento.ontology.records import Kind

TOP_K = 5
BASIC_TYPES = (Kind.CATEGORY, Kind.ENTITY)


def restrict_tags(config, node_types):
    """Events contribute through repeats and next events, so those are disabled with them."""
    update = {"tag_weights": {key: weight for key, weight in config.tag_weights.items() if key in node_types}}
    if Kind.EVENT not in node_types:
        update |= {"next_event_weight": 0, "repeat_penalty": 0}
    return config.model_copy(update=update)


NO_PRIOR = RecommendationConfig(centroid_weight=0, coverage_weights=dict.fromkeys(BASIC_TYPES, 0))
TAGS_ONLY = NO_PRIOR.model_copy(update={"profile_weight": 0, "nearest_weight": 0})
ABLATIONS = {
    "with category and entity tags only": restrict_tags(RecommendationConfig(), BASIC_TYPES),
    "with no regard to the store's coverage": NO_PRIOR,
    "tags alone: category": restrict_tags(TAGS_ONLY, BASIC_TYPES[:1]),
    "  and entity": restrict_tags(TAGS_ONLY, BASIC_TYPES),
    "  and concept": restrict_tags(TAGS_ONLY, (*BASIC_TYPES, Kind.CONCEPT)),
    "  and event and topic": TAGS_ONLY,
}


def print_metrics(name: str, rows: list[dict], rankings: list[dict[str, float]]) -> None:
    aucs, categories, shown = [], [], set()
    for row, scores in zip(rows, rankings, strict=True):
        aucs.append(roc_auc_score([id_ in row["clicked"] for id_ in scores], list(scores.values())))
        best = list(scores)[:TOP_K]
        categories.append(
            len({article["category"] for article in row["candidates"] if article["id"] in best})
        )
        shown.update(best)
    offered = {id_ for scores in rankings for id_ in scores}
    metrics = [statistics.fmean(values) for values in (aucs, aucs[::2], aucs[1::2], categories)]
    print(
        f"{name:44}" + "".join(f"{value:11.3f}" for value in (*metrics, len(shown) / len(offered))),
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path)
    arguments = parser.parse_args()
    rows = read_lines(arguments.data / "reading" / "dev.jsonl.gz")
    articles = {article["id"]: article for row in rows for article in row["history"] + row["candidates"]}
    with tempfile.TemporaryDirectory() as temporary_directory:
        file = write_lines(Path(temporary_directory) / "articles.jsonl", articles.values())
        with build_workspace([file], arguments.workspace) as client:
            print(
                " " * 44
                + "".join(f"{header:>11}" for header in ("AUC", "even", "odd", "categories", "shown"))
            )
            responses = (client.recommend(row["history"], row["candidates"]) for row in rows)
            print_metrics(
                "`recommend`", rows, [{item.id: item.score for item in response} for response in responses]
            )

            recommender = load_recommender(StoredGraphView(client.reader), client.indexes)
            features = recommender.build_items([DocumentInput(id_) for id_ in articles])
            items = dict(zip(articles, features, strict=True))
            for name, config in ABLATIONS.items():
                print_metrics(
                    name, rows, [rank_candidates(row, items, recommender.index, config) for row in rows]
                )


def rank_candidates(row, items, index, config) -> dict[str, float]:
    profile = ReaderProfile([items[article["id"]] for article in row["history"]], {}, config)
    scores = {
        article["id"]: profile.score_item(items[article["id"]], index).score for article in row["candidates"]
    }
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


if __name__ == "__main__":
    main()
