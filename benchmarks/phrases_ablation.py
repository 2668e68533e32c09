"""Trains each model with and without a parser's output, and with the paper's decoder, and scores it on dev.

python benchmarks/phrases_ablation.py DATA [MODEL...]
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import torch
from phrases_data import MODEL_NAMES, load_examples, print_table

from attento.miners.gctsp import decoding, metrics
from attento.miners.gctsp.labels import Example
from attento.miners.gctsp.network import Network
from attento.miners.gctsp.settings import Decoder, Script, Task
from attento.miners.gctsp.training import select_settings, train_network
from attento.nlp.models import TextModels
from attento.runtime import text_cache


def evaluate_network(network: Network, dev: list[Example]) -> dict[str, float]:
    text_cache.clear_memory_cache()
    start = time.process_time()
    if network.settings.task is Task.ELEMENTS:
        elements = decoding.decode_elements(
            network, [example.cluster.titles[0] for example in dev], TextModels()
        )
        scores = metrics.score_elements(elements, [example.elements for example in dev])
    else:
        phrases = [
            phrase.text
            for phrase in decoding.decode_phrases(network, [example.cluster for example in dev], TextModels())
        ]
        score_phrases = (
            metrics.score_concepts if network.settings.task is Task.CONCEPTS else metrics.score_events
        )
        scores = score_phrases(phrases, [example.phrase for example in dev])
    return scores | {"CPU ms a cluster": 1000 * (time.process_time() - start) / len(dev)}


def main(data_directory: Path, model_names: list[str]) -> None:
    torch.set_num_threads(1)
    for model in model_names or MODEL_NAMES:
        task, script = model.split("-")
        examples, dev = (
            load_examples(data_directory, model, "train"),
            load_examples(data_directory, model, "dev"),
        )
        default = select_settings(Task(task), Script(script), examples)
        no_parser = default.set_dependency_edges(False)
        variants = {
            "No parser": no_parser,
            "Parser's tags and vectors": replace(no_parser, use_parser=True),
            "Those and dependency edges": default.set_dependency_edges(True),
        }
        if default.task is not Task.ELEMENTS:
            variants["Nodes and ATSP in place of whole phrases"] = replace(default, decoder=Decoder.NODES)
        networks = {
            name + " (shipped)" * (settings == default): train_network(examples, settings, TextModels())
            for name, settings in variants.items()
        }
        print_table(model, {name: evaluate_network(network, dev) for name, network in networks.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
