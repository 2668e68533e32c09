"""Model serialization: weights and settings in one safetensors file, with a Markdown model card."""

import json
from functools import lru_cache
from pathlib import Path

import safetensors.torch

from attento.errors import AttentoError
from attento.miners.gctsp.network import Network, select_device
from attento.miners.gctsp.settings import Decoder, ModelSettings, Script, Task
from attento.runtime.files import translate_disk_errors, write_atomically
from attento.runtime.workspace import check_format_version

FORMAT_VERSION = 1  # Also covers the features: weights are invalid once their inputs change.
SHIPPED_MODEL_DIRECTORY = Path(__file__).parent / "weights"

# Stored name: Python name. Stored names are frozen, and settings are written in this order.
# fmt: off
_SETTING_NAMES = {
    "task": "task", "script": "script", "max_queries": "max_queries", "max_titles": "max_titles",
    "max_tokens": "max_tokens", "least_texts": "min_texts", "respell": "correct_spelling",
    "parse": "use_parser", "dependency_edges": "dependency_edges", "width": "hidden_size",
    "layers": "layer_count", "bases": "basis_count", "most_words": "max_vocabulary_size",
    "least_seen": "min_word_frequency", "word_width": "embedding_size", "decoder": "decoder",
    "max_piece": "max_segment_length", "max_gap": "max_gap_length", "from_query": "query_only",
    "reorder": "reorder", "min_confidence": "min_confidence", "epochs": "epochs", "batch_size": "batch_size",
    "learning_rate": "learning_rate", "weight_decay": "weight_decay", "dropout": "dropout",
    "word_dropout": "word_dropout", "seed": "seed",
}
_TENSOR_PARTS = {
    "known": "vocabulary", "traits": "categorical_embeddings", "words": "word_embeddings",
    "spelling": "word_projection", "layers": "layers", "neighbours": "window_projection",
    "graph": "graph_conv", "texts": "text_projection", "hidden": "hidden", "scores": "output",
    "lengths": "length_scores", "weight": "weight", "bias": "bias", "comp": "comp", "root": "root",
}
# fmt: on
_STORED_PARTS = {name: stored_name for stored_name, name in _TENSOR_PARTS.items()}
_PURPOSES = {
    Task.CONCEPTS: "Names the group of things that a cluster's first query asks for.",
    Task.EVENTS: "Names the event that a cluster's titles report.",
    Task.ELEMENTS: "Finds the triggers, entities and locations in a title.",
}


def find_model(task: Task, script: Script, model_directory: Path | None) -> Network | None:
    """Return the model in `model_directory`, else the shipped one, else None."""
    for directory in filter(None, (model_directory, SHIPPED_MODEL_DIRECTORY)):
        if (path := directory / f"{task}-{script}.safetensors").is_file():
            status = path.stat()
            network = _load_model(path, status.st_ino, status.st_mtime_ns)
            if (name := network.settings.name) != path.stem:
                raise AttentoError(f"{path} contains the model {name}: rename or delete it.")
            return network
    return None


@lru_cache(maxsize=16)
def _load_model(path: Path, *_file_version: int) -> Network:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = json.loads(file.metadata()["attento"])
        check_format_version(f"The model {path}", metadata["format"], FORMAT_VERSION)
        fields = {_SETTING_NAMES[key]: value for key, value in dict(metadata["settings"]).items()}
        for name, enum in (("task", Task), ("script", Script), ("decoder", Decoder)):
            fields[name] = enum(fields[name])
        tensors = safetensors.torch.load_file(path)
        network = Network(ModelSettings(**fields), tensors["known"])
        network.load_state_dict({_rename_tensor(key, _TENSOR_PARTS): tensors[key] for key in tensors})
    except (safetensors.SafetensorError, OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise AttentoError(
            f"{path} is corrupt or is not an Attento model: delete it, or run `attento train` again."
        ) from error
    return network.to(select_device()).eval()


def _rename_tensor(name: str, parts: dict[str, str]) -> str:
    return ".".join(part if part.isdigit() else parts[part] for part in name.split("."))


def save_model(network: Network, directory: Path, provenance: str, command: str) -> Path:
    """`provenance` describes the training data and its license terms; `command` reproduces the model."""
    path = directory / f"{network.settings.name}.safetensors"
    tensors = {
        _rename_tensor(key, _STORED_PARTS): (value.half() if value.is_floating_point() else value).cpu()
        for key, value in network.state_dict().items()
    }
    settings = {key: getattr(network.settings, name) for key, name in _SETTING_NAMES.items()}
    metadata = json.dumps({"format": FORMAT_VERSION, "settings": settings})
    with translate_disk_errors(directory):
        directory.mkdir(parents=True, exist_ok=True)
    write_atomically(path, safetensors.torch.save(tensors, {"attento": metadata}))
    write_atomically(path.with_suffix(".md"), _format_card(network, provenance, command))
    return path


def _format_card(network: Network, provenance: str, command: str) -> str:
    settings = network.settings
    parameter_count = sum(parameter.numel() for parameter in network.parameters())
    edges = "sequence and dependency edges" if settings.dependency_edges else "sequence edges"
    parser = "reads the output of spaCy's small pipeline (MIT)" if settings.use_parser else "needs no parser"
    return (
        f"# {settings.name}\n\n{_PURPOSES[settings.task]}\n\n"
        f"GCTSP-Net with {settings.layer_count} layers of width {settings.hidden_size} over {edges}; "
        f"{parameter_count:,} parameters.\nIt {parser}.\n"
        "The file holds no text. Words are known by their hashes, and only those in "
        f"{settings.min_word_frequency} or more training clusters.\n\n"
        f"## Training data and terms\n\n{provenance}\n\n## To train it again\n\n```\n{command}\n```\n"
    )
