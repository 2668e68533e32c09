"""GCTSP-Net without a database: mine clusters, train a workspace's models and evaluate them."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from attento.api.cluster_files import is_cluster_file, read_examples
from attento.api.configuration import load_config
from attento.config import Config
from attento.errors import AttentoError
from attento.miners.cluster import Cluster
from attento.miners.gctsp import MinedConcept, MinedEvent, metrics
from attento.miners.gctsp.labels import Example
from attento.miners.gctsp.model_files import save_model
from attento.miners.gctsp.settings import Script, Task
from attento.miners.gctsp.tokens import detect_script
from attento.miners.gctsp.training import select_settings, train_network
from attento.miners.gctsp.weak_labels import label_concepts, label_events
from attento.miners.learned import LearnedMiners
from attento.nlp.models import TextModels
from attento.runtime.executor import Executor, open_executor
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.workspace import Workspace

MIN_TRAINING_EXAMPLES = 20
MAX_LOG_CLUSTERS = 30_000  # A log's most frequent queries; more add training time and little accuracy.


@dataclass(frozen=True)
class TrainedModel:
    model: str
    clusters: int
    path: Path | None  # None if there were fewer than `MIN_TRAINING_EXAMPLES` clusters.


def concepts(
    clusters: Sequence[Cluster], workspace: Path | str | None = None, ray: str | None = None
) -> list[MinedConcept]:
    """Models trained in `workspace` override the shipped ones."""
    with open_executor(ray) as executor:
        return list(_create_miners(workspace, executor).mine_concepts(clusters))


def events(
    clusters: Sequence[Cluster], workspace: Path | str | None = None, ray: str | None = None
) -> list[MinedEvent]:
    with open_executor(ray) as executor:
        return list(_create_miners(workspace, executor).mine_events(clusters))


def train_models(
    kind: str,
    files: Sequence[Path],
    workspace: Path | str,
    *,
    epochs: int | None = None,
    dependency_edges: bool | None = None,
    columns: Sequence[str] = (),
    progress: Progress = ignore_progress,
) -> list[TrainedModel]:
    """Train a model for each task and script in `files`. Unlabeled input gets weak labels."""
    config = load_config(Path(workspace).expanduser())
    examples = _load_examples(kind, files, columns, config)
    groups: dict[tuple[Task, Script], list[Example]] = defaultdict(list)
    for task in _get_tasks(kind):
        for example in _select_labeled(task, examples):
            groups[task, detect_script(example.cluster)].append(example)
    if (max_count := max(map(len, groups.values()), default=0)) < MIN_TRAINING_EXAMPLES:
        raise AttentoError(
            f"Training needs {MIN_TRAINING_EXAMPLES} clusters in one language with a given or weak label, "
            f"and found {max_count}: label more with a `phrase`, or give a larger log with titles."
        )

    model_directory = Workspace.open(workspace).models
    options = [f"--epochs={epochs}"] * (epochs is not None) + [f"--column={column}" for column in columns]
    if dependency_edges is not None:
        options.append("--dependency-edges" if dependency_edges else "--no-dependency-edges")
    command = shlex.join(["attento", "train", kind, *(path.name for path in files), *options])
    results = []
    for (task, script), group in sorted(groups.items()):
        path = None
        if len(group) >= MIN_TRAINING_EXAMPLES:
            settings = select_settings(task, script, group, epochs, dependency_edges)
            network = train_network(group, settings, TextModels(config), progress)
            provenance = f"{len(group):,} clusters from the files named below, on their owner's terms."
            path = save_model(network, model_directory, provenance, command)
        results.append(TrainedModel(f"{task}-{script}", len(group), path))
    return results


def evaluate(
    kind: str, examples: Sequence[Example], workspace: Path | str | None = None
) -> dict[str, dict[str, float]]:
    """Return the metrics of each task that `examples` have labels for."""
    results = {}
    for task in _get_tasks(kind):
        if group := _select_labeled(task, examples):
            scores = {name: round(score, 4) for name, score in _score_task(task, group, workspace).items()}
            results[task.value] = {"clusters": len(group)} | scores
    if not results:
        keys = "`phrase`" if kind == Task.CONCEPTS else "`phrase`, or `triggers`, `entities` and `locations`"
        raise AttentoError(f"No cluster has a label to score against: give each a {keys}.")
    return results


def _score_task(task: Task, examples: Sequence[Example], workspace: Path | str | None) -> dict[str, float]:
    clusters, labels = (
        [example.cluster for example in examples],
        [example.phrase or "" for example in examples],
    )
    if task is Task.CONCEPTS:
        return metrics.score_concepts([concept.phrase for concept in concepts(clusters, workspace)], labels)
    if task is Task.EVENTS:
        return metrics.score_events([event.phrase for event in events(clusters, workspace)], labels)
    mined = [(event.triggers, event.entities, event.locations) for event in events(clusters, workspace)]
    return metrics.score_elements(mined, [example.elements or () for example in examples])


def _create_miners(workspace: Path | str | None, executor: Executor) -> LearnedMiners:
    if workspace is None:
        return LearnedMiners(None, TextModels(executor=executor))
    root = Path(workspace).expanduser()
    return LearnedMiners(root / "models", TextModels(load_config(root), executor=executor))


def _get_tasks(kind: str) -> list[Task]:
    if kind not in (Task.CONCEPTS, Task.EVENTS):
        raise AttentoError(f"There are no models for {kind!r}: choose concepts or events.")
    return [Task.CONCEPTS] if kind == Task.CONCEPTS else [Task.EVENTS, Task.ELEMENTS]


def _select_labeled(task: Task, examples: Iterable[Example]) -> list[Example]:
    return [row for row in examples if (row.elements if task is Task.ELEMENTS else row.phrase) is not None]


def _load_examples(kind: str, files: Sequence[Path], columns: Sequence[str], config: Config) -> list[Example]:
    def label_clusters(clusters: Sequence[Cluster]) -> list[Example]:
        return label_concepts(clusters, config.concepts) if kind == Task.CONCEPTS else label_events(clusters)

    cluster_files = list(filter(is_cluster_file, files))
    examples = [example for path in cluster_files for example in read_examples(path)]
    if examples and all(example.phrase is None and example.elements is None for example in examples):
        examples = label_clusters([example.cluster for example in examples])
    if logs := [path for path in files if path not in cluster_files]:
        examples += label_clusters(_build_log_clusters(logs, columns, config))
    return examples


def _build_log_clusters(files: Sequence[Path], columns: Sequence[str], config: Config) -> list[Cluster]:
    from attento.corpus.click_graph import build_click_graph
    from attento.corpus.loading import load_corpus
    from attento.ingestion.options import ReadOptions
    from attento.miners.random_walk import RandomWalker

    corpus = load_corpus(files, options=ReadOptions(columns=tuple(columns)), config=config.corpus)
    graph = build_click_graph(corpus)
    walker = RandomWalker(graph, config.concepts)
    top_query_ids = (-graph.user_counts.sum(axis=1)).argsort(kind="stable")[:MAX_LOG_CLUSTERS]
    return list(map(walker.build_cluster, walker.walk_from_queries(top_query_ids.tolist())))
