"""Trains the shipped models and writes them, with their cards, into the package.

python benchmarks/phrases_train.py DATA [MODEL...]
"""

import sys
from pathlib import Path

import torch
from phrases_data import MODEL_NAMES, load_examples

from attento.cli.progress import show_progress
from attento.miners.gctsp.model_files import SHIPPED_MODEL_DIRECTORY, save_model
from attento.miners.gctsp.settings import Script, Task
from attento.miners.gctsp.training import select_settings, train_network
from attento.nlp.models import TextModels

SOURCES = {
    "concepts-zh": "8,000 clusters of the User-Centered Concept Mining set (UCCM), labelled by the "
    'authors of ConcepT (Liu et al. 2019), who publish it "for research purpose".',
    "concepts-en": "2,887 clusters, model-labelled for this project (`benchmarks/labels/`), "
    "from three logs:\n\n"
    "- Home Depot's search relevance data (Kaggle 2016); terms unclear.\n"
    "- MSRD by Metarank Labs, CC BY-SA 4.0; film data from TMDB.\n"
    "- Best Buy's mobile clicks (Kaggle ACM hackathon 2012); terms unclear.\n\n"
    "Also 1,500 synthetic clusters in the style of web search (`benchmarks/phrases_synthetic.py`).",
    "events-en": "2,452 sets of three headlines with an editor's name for the event, from AllSides, "
    "collected by Lee et al. 2022; terms unclear.",
    "elements-en": "1,037 news sentences of ECB+, labelled at VU Amsterdam, CC BY 3.0.",
    "elements-zh": "1,394 news sentences of the Chinese Emergency Corpus (CEC), labelled at Shanghai "
    "University; terms unclear.",
}


def main(data_directory: Path, model_names: list[str]) -> None:
    # Sums depend on the number of threads, so one thread gives the same weights on every run.
    torch.set_num_threads(1)
    for model in model_names or MODEL_NAMES:
        task, script = model.split("-")
        examples = load_examples(data_directory, model, "train")
        settings = select_settings(Task(task), Script(script), examples)
        with show_progress() as progress:
            network = train_network(examples, settings, TextModels(), progress)
        path = save_model(
            network,
            SHIPPED_MODEL_DIRECTORY,
            SOURCES[model],
            f"python benchmarks/phrases_train.py DATA {model}",
        )
        for output_path in (path, path.with_suffix(".md")):
            output_path.chmod(0o644)
        print(path.name, f"{path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
