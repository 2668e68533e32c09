"""Clustering a story's events into named branches in time order."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from attento.config.stories import StoryConfig
from attento.numeric.arrays import Array
from attento.ontology.records import Node

_MAX_SIMILARITY = 3.0


class EventBranch(NamedTuple):
    name: str
    parent: str | None
    events: list[Node]


def build_branches(
    events: Sequence[Node], similarity: Array, topics: Sequence[Sequence[Node]], config: StoryConfig
) -> list[EventBranch]:
    """Return average-linkage clusters by first date. A branch's parent is the most similar earlier one."""
    clusters: dict[int, list[int]] = {}
    labels = _cluster_events(similarity, config)
    for row in sorted(range(len(events)), key=lambda row: (events[row].time or date.max, events[row].id)):
        clusters.setdefault(labels[row], []).append(row)
    membership = np.zeros((len(clusters), len(events)))
    for cluster, rows in enumerate(clusters.values()):
        membership[cluster, rows] = 1 / len(rows)
    cluster_similarity = (membership @ similarity @ membership.T).round(4)

    branches: list[EventBranch] = []
    used_names: set[str] = set()
    for cluster, rows in enumerate(clusters.values()):
        medoid = events[rows[int(similarity[np.ix_(rows, rows)].sum(axis=1).round(4).argmax())]]
        dated_name = f"{medoid.name} ({events[rows[0]].time or cluster + 1})"
        names = [*_find_majority_topics([topics[row] for row in rows]), medoid.name, dated_name]
        name = next((name for name in names if name not in used_names), f"{medoid.name} ({cluster + 1})")
        used_names.add(name)
        parent = branches[int(cluster_similarity[cluster, :cluster].argmax())].name if cluster else None
        branches.append(EventBranch(name, parent, [events[row] for row in rows]))
    return branches


def _cluster_events(similarity: Array, config: StoryConfig) -> list[int]:
    """All events of a story are similar, so the cut also depends on their mean similarity."""
    if len(similarity) < 2:
        return [0] * len(similarity)
    distances = squareform((_MAX_SIMILARITY - similarity).clip(0).round(4), checks=False)
    height = min(_MAX_SIMILARITY - config.min_branch_similarity, distances.mean() + config.branch_margin)
    return list(map(int, fcluster(linkage(distances, "average"), height, "distance")))


def _find_majority_topics(topics_by_event: Sequence[Sequence[Node]]) -> list[str]:
    """Return the names of the topics that contain most of the events, narrowest first."""
    counts = Counter(topic for topics in topics_by_event for topic in topics)
    majority = [topic for topic, count in counts.items() if count > 1 and 2 * count > len(topics_by_event)]
    return [topic.name for topic in sorted(majority, key=lambda topic: (topic.weight, topic.id))]
