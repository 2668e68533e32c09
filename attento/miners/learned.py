"""GCTSP-Net as a stage. Importing torch takes seconds, so it is deferred until there is a cluster to mine."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attento.miners.cluster import Cluster
from attento.nlp.models import TextModels

if TYPE_CHECKING:
    from attento.miners.gctsp import MinedConcept, MinedEvent

_CLUSTERS_PER_SHARD = 2_000


class LearnedMiners:
    """Model files in `model_directory` override the shipped ones, and are pickled for remote workers."""

    def __init__(self, model_directory: Path | None, models: TextModels) -> None:
        self._model_directory, self._models = model_directory, models

    def mine_concepts(self, clusters: Iterable[Cluster]) -> "Iterator[MinedConcept]":
        return self._models.executor.map_items(self._mine_concept_shard, clusters, _CLUSTERS_PER_SHARD)

    def mine_events(self, clusters: Iterable[Cluster]) -> "Iterator[MinedEvent]":
        return self._models.executor.map_items(self._mine_event_shard, clusters, _CLUSTERS_PER_SHARD)

    def mine_concept_phrases(self, clusters: Sequence[Cluster]) -> list[str]:
        return [concept.phrase for concept in self.mine_concepts(clusters)]

    def _mine_concept_shard(self, clusters: Sequence[Cluster]) -> "list[MinedConcept]":
        from attento.miners.gctsp import mine_concepts

        return mine_concepts(clusters, self._models, self._model_directory)

    def _mine_event_shard(self, clusters: Sequence[Cluster]) -> "list[MinedEvent]":
        from attento.miners.gctsp import mine_events

        return mine_events(clusters, self._models, self._model_directory)

    def __getstate__(self) -> tuple[TextModels, dict[str, bytes]]:
        paths = self._model_directory.glob("*.safetensors") if self._model_directory else ()
        return self._models, {path.name: path.read_bytes() for path in paths}

    def __setstate__(self, state: tuple[TextModels, dict[str, bytes]]) -> None:
        self._models, files = state
        self._model_directory = None
        if files:
            self._temporary_directory = tempfile.TemporaryDirectory(prefix="attento-")
            self._model_directory = Path(self._temporary_directory.name)
            for name, content in files.items():
                (self._model_directory / name).write_bytes(content)
