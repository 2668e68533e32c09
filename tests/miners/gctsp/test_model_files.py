import json
from dataclasses import fields

import pytest
import safetensors

from attento.miners.gctsp.model_files import SHIPPED_MODEL_DIRECTORY, find_model, save_model
from attento.miners.gctsp.settings import ModelSettings, Script, Task

SETTING_KEYS = (
    "task script max_queries max_titles max_tokens least_texts respell parse dependency_edges width layers "
    "bases most_words least_seen word_width decoder max_piece max_gap from_query reorder min_confidence "
    "epochs batch_size learning_rate weight_decay dropout word_dropout seed"
)
TENSOR_NAMES = (
    "known traits words lengths spelling.weight spelling.bias hidden.weight hidden.bias scores.weight "
    "scores.bias"
)
LAYER_TENSOR_NAMES = (
    "neighbours.weight neighbours.bias texts.weight texts.bias graph.weight graph.comp graph.root graph.bias"
)


def test_stored_names_are_those_of_format_1(tmp_path):
    path = save_model(find_model(Task.CONCEPTS, Script.EN, None), tmp_path, "", "")
    with safetensors.safe_open(path, "pt") as file:
        metadata, tensor_names = json.loads(file.metadata()["attento"]), set(file.keys())
    assert path.name == "concepts-en.safetensors"
    assert metadata["format"] == 1
    assert list(metadata["settings"]) == SETTING_KEYS.split()
    assert len(metadata["settings"]) == len(fields(ModelSettings))
    layer_names = {f"layers.{index}.{name}" for index in (0, 1) for name in LAYER_TENSOR_NAMES.split()}
    assert tensor_names == {*TENSOR_NAMES.split(), *layer_names}


@pytest.mark.parametrize("name", ["concepts-en", "concepts-zh", "events-en", "elements-en", "elements-zh"])
def test_loading_and_saving_a_shipped_model_preserves_its_bytes(tmp_path, name):
    task, script = name.split("-")
    path = save_model(find_model(Task(task), Script(script), None), tmp_path, "", "")
    assert path.read_bytes() == (SHIPPED_MODEL_DIRECTORY / f"{name}.safetensors").read_bytes()
