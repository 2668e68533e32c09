import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from attento.apps.index_file import CorruptIndexError, IndexFile, write_index
from attento.errors import AttentoError
from tests.apps.index_files import remove_checksum


@settings(derandomize=True, max_examples=30, deadline=None)
@given(texts=st.lists(st.text()), row_count=st.integers(0, 4), column_count=st.integers(0, 4))
def test_index_round_trips(tmp_path_factory, texts, row_count, column_count):
    path = tmp_path_factory.mktemp("index") / "sample"
    dense = np.arange(row_count * column_count, dtype=np.float32).reshape(column_count, row_count).T
    write_index(path, 1, {"texts": texts, "matrix": sparse.csr_array(dense), "dense": dense}, {"a": [1]})
    index = IndexFile(path, 1)
    assert (
        index.get_strings("texts").to_list()
        == index.get_strings("texts").take_rows(range(len(texts)))
        == texts
    )
    assert np.array_equal(index.get_matrix("matrix").toarray(), dense)
    assert np.array_equal(index.get_array("dense"), dense)
    assert index.metadata == {"a": [1]}


def test_open_index_survives_replacement(tmp_path):
    write_index(tmp_path / "sample", 1, {"names": ["old"]})
    old_index = IndexFile(tmp_path / "sample", 1)
    write_index(tmp_path / "sample", 1, {"names": ["new"]})
    assert old_index.get_strings("names")[0] == "old"
    assert IndexFile(tmp_path / "sample", 1).get_strings("names")[0] == "new"


@pytest.mark.parametrize(("version", "message"), [(1, "upgrade Attento"), (3, "attento build")])
def test_other_version_is_rejected(tmp_path, version, message):
    write_index(tmp_path / "sample", 2, {})
    with pytest.raises(AttentoError, match=message):
        IndexFile(tmp_path / "sample", version)


@pytest.mark.parametrize("length", [0, 5, 40, 400])
def test_truncated_file_is_rejected(tmp_path, length):
    path = tmp_path / "sample"
    write_index(path, 1, {"numbers": np.arange(100)})
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(AttentoError, match="attento build"):
        IndexFile(path, 1)


SAMPLE_PARTS = {"names": ["año", "b"], "matrix": sparse.csr_array(np.eye(3)), "numbers": np.arange(5)}


def read_sample(path):
    index = IndexFile(path, 1)
    matrix, names = index.get_matrix("matrix").toarray(), index.get_strings("names").to_list()
    return names, matrix.tolist(), index.get_array("numbers").tolist(), index.metadata


def test_a_damaged_byte_is_detected_or_changes_nothing(tmp_path):
    path = tmp_path / "sample"
    write_index(path, 1, SAMPLE_PARTS, {"threshold": 0.25})
    content, expected, detected_count = path.read_bytes(), read_sample(path), 0
    for offset in range(len(content)):
        path.write_bytes(content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :])
        try:
            assert read_sample(path) == expected
        except CorruptIndexError:
            detected_count += 1
    assert detected_count > 0.9 * len(content)


def test_a_file_with_no_checksum_loads(tmp_path):
    path = tmp_path / "sample"
    write_index(path, 1, SAMPLE_PARTS)
    expected = read_sample(path)
    remove_checksum(path)
    assert read_sample(path) == expected


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("numbers", None),
        ("matrix/data", None),
        ("matrix/columns", np.array([0, 1, 10**6], np.int32)),
        ("matrix/starts", np.array([0, 10**6, 2, 3], np.int32)),
        ("names/starts", np.array([0, 9, 5])),
    ],
)
def test_missing_or_inconsistent_arrays_are_rejected_with_no_checksum(tmp_path, name, array):
    path = tmp_path / "sample"
    write_index(path, 1, SAMPLE_PARTS)
    arrays = {**IndexFile(path, 1)._arrays, name: array}
    write_index(path, 1, {key: value for key, value in arrays.items() if value is not None})
    remove_checksum(path)
    with pytest.raises(CorruptIndexError, match=r"sample index is corrupt.*attento build"):
        read_sample(path)
