"""The names in index files are those of 0.1.0, whatever the Python fields are called."""

import json
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Annotated

import numpy as np
import pytest

from attento.apps.application import APPLICATIONS
from attento.apps.index_file import IndexFile
from attento.apps.stored_record import read_record, write_record
from attento.apps.tagging.index_builder import tag_stored_documents
from attento.nlp.models import TextModels
from attento.numeric.arrays import Array
from tests.apps.sample_ontology import build_sample_ontology

TAGGING_NAMES = {
    ".lexicon": "language terms weights",
    ".names": "doubts ids groups works told profiles",
    ".names.forms": "texts bearers keys rows",
    ".concepts": "ids profiles broad products described inferable needs filed words of_works work_meaning "
    "least_work_likeness",
    ".concepts.forms": "texts bearers keys rows",
    ".concepts.word_meanings": "vectors usual spread",
    ".concepts.member_meanings": "vectors usual spread",
    ".happenings": "event_ids phrases triggers days reports events report_terms report_vectors topic_ids "
    "topic_names topics topic_terms topic_sums topic_entities event_matcher topic_matcher",
    ".categories": "ids paths weights centres floors",
}
RECOMMENDATION_NAMES = {
    ".meanings": "language sentences",
    "": "doc_ids vectors centre weights node_ids holders",
}


@dataclass
class Record:
    counts: Annotated[Array, "stored_counts"]
    label: Annotated[str, "stored_label"]


def test_fields_are_stored_under_their_declared_names(tmp_path):
    write_record(tmp_path / "sample", 1, Record(np.arange(3), "first"))
    index, record = IndexFile(tmp_path / "sample", 1), read_record(tmp_path / "sample", 1, Record)
    assert index.get_array(".stored_counts").tolist() == record.counts.tolist() == [0, 1, 2]
    assert index.metadata == {".stored_label": record.label}


@pytest.mark.parametrize(
    ("name", "version", "expected"),
    [("tagging", 2, TAGGING_NAMES), ("recommendation", 1, RECOMMENDATION_NAMES)],
)
def test_stored_names_and_versions_are_unchanged(tmp_path, name, version, expected):
    (tables, profiles), models = build_sample_ontology(), TextModels()
    index = tag_stored_documents(tables, profiles, models, models.config.tagging).index
    mined = SimpleNamespace(profiles=profiles, tagging_index=index)
    APPLICATIONS[name].write_index(tmp_path / name, tables, mined, models)
    content = (tmp_path / name).read_bytes()
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    assert header["version"] == version
    assert {key.partition("/")[0] for key in (*header["facts"], *header["arrays"])} == {
        f"{prefix}.{field}" for prefix, fields in expected.items() for field in fields.split()
    }
