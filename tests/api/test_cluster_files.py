import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attento.api.cluster_files import read_examples
from attento.errors import AttentoError
from attento.miners.cluster import Cluster

LINE = '{"queries": ["风筝"], "titles": ["Kites"]}'


@pytest.mark.parametrize(
    "content",
    [
        f"\n{LINE}\r\n\r\n".encode("utf-8-sig"),
        LINE.encode("utf-16"),
        gzip.compress(LINE.encode()),
        json.dumps([json.loads(LINE)], indent=2).encode(),
        json.dumps(json.loads(LINE), indent=2).encode(),
        '{"Query": " 风筝", "Titles": ["Kites", null, ""], "id": 7}'.encode(),
    ],
)
def test_common_encodings_and_layouts_are_read(tmp_path, content):
    (tmp_path / "in").write_bytes(content)
    assert [example.cluster for example in read_examples(tmp_path / "in")] == [Cluster(("风筝",), ("Kites",))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{LINE}\n{{oops".encode(), "not valid JSON at line 2"),
        (b'{"text": "kites"}', "neither `queries` nor `titles` at line 1"),
        (b'{"titles": [{"a": 1}]}', "`titles` that are not strings"),
        (b'{"titles": [], "phrase": ["a"]}', "`phrase` that is not a string"),
        (LINE.encode("gb18030"), "not UTF-8"),
        (b'{"titles": ' + b"[" * 5000, "not valid JSON"),
        (None, "cannot be read"),
    ],
)
def test_errors_name_their_cause(tmp_path, content, message):
    if content:
        (tmp_path / "in").write_bytes(content)
    with pytest.raises(AttentoError, match=message):
        read_examples(tmp_path / "in")


@given(st.lists(st.text().map(str.strip).filter(bool), max_size=3))
def test_any_text_round_trips(tmp_path_factory, titles):
    path = tmp_path_factory.getbasetemp() / "clusters.jsonl"
    path.write_text(json.dumps({"titles": titles}, ensure_ascii=False), encoding="utf-8")
    assert read_examples(path)[0].cluster.titles == tuple(titles)
