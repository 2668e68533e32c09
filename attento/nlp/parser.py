"""spaCy's small pipelines, downloaded and loaded on first use."""

from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from attento.nlp.annotation import serialize_parse
from attento.runtime.cores import MODEL_LOAD_LOCK
from attento.runtime.downloads import fetch_conda_package

if TYPE_CHECKING:
    import spacy

# The shipped networks were trained on this version's token vectors; another version requires retraining.
VERSION = "3.8.0"

_lock = Lock()


@cache
def load_pipeline(name: str) -> "spacy.language.Language":
    import spacy
    from thinc.api import NumpyOps, set_current_ops, use_ops

    directory = fetch_conda_package(f"spacy-model-{name}", VERSION) / "site-packages"
    with use_ops("numpy"):
        # NumPy's matrix products are twice as fast as those of spaCy's own BLIS.
        set_current_ops(NumpyOps(use_blis=False))
        return spacy.load(directory / name / f"{name}-{VERSION}", exclude=["lemmatizer", "senter"])


def parse_to_bytes(pipeline_name: str, texts: list[str]) -> list[bytes]:
    with MODEL_LOAD_LOCK:
        pipeline = load_pipeline(pipeline_name)
    with _lock, threadpool_limits(1, "blas"):
        dependency_ids = {label: index for index, label in enumerate(sorted(pipeline.pipe_labels["parser"]))}
        return [serialize_parse(doc, dependency_ids) for doc in pipeline.pipe(texts, batch_size=64)]
