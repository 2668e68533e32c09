"""Stored rows are deleted only when they are known to be garbage."""

import json
from datetime import date
from unittest import mock

import pytest

from attento.errors import AttentoError
from attento.ingestion.source_files import SourceFiles
from tests.ingestion.input_helpers import count_clicks, open_store

HEADER = "query,time\n"
MONDAY, TUESDAY = "tent,2024-01-01\n", "stove,2024-01-02\n"


@pytest.fixture
def store(tmp_path):
    return open_store(tmp_path / "workspace")


def read_files(store):
    return {path.name: path.read_bytes() for path in store.workspace.inputs.iterdir()}


@pytest.mark.parametrize("content", [None, "", '{"format": 1, "inputs": [3]}'])
def test_lost_manifest_deletes_nothing_and_is_recovered(store, write_file, content):
    count_clicks(store, write_file(HEADER + MONDAY), write_file("id,title\n1,Tent\n", "titles.csv"))
    manifest = store.workspace.inputs / "manifest.json"
    manifest.unlink()
    if content is not None:
        manifest.write_text(content)
    before = read_files(store)
    for files in ([], [write_file("", "bad.csv")], [write_file(HEADER + TUESDAY, "new.csv")]) * 2:
        with pytest.raises(AttentoError, match="attento inputs recover"):
            count_clicks(store, *files)
        assert read_files(store) == before
    assert sorted(entry.input_type for entry in store.recover_inputs()) == ["documents", "log"]
    assert count_clicks(store) == count_clicks(store, write_file(HEADER + MONDAY)) == {"tent": 1}
    assert any(entry.path.endswith("log.csv") for entry in store.list_inputs())


@pytest.mark.parametrize("is_deleted", [True, False])
def test_lost_rows_are_reported_and_repaired_by_their_file(store, write_file, is_deleted):
    count_clicks(store, log := write_file(HEADER + MONDAY))
    path = next(store.workspace.inputs.glob("*.parquet"))
    path.write_bytes(b"truncated")
    if is_deleted:
        path.unlink()
    with pytest.raises(AttentoError, match="missing or damaged: add that file again"):
        count_clicks(store)
    assert count_clicks(store, log) == {"tent": 1}


def test_stale_manifest_keeps_newer_rows_and_foreign_files(store, write_file):
    count_clicks(store, write_file(HEADER + MONDAY))
    manifest = store.workspace.inputs / "manifest.json"
    stale = manifest.read_bytes()
    count_clicks(store, write_file(HEADER + TUESDAY, "new.csv"))
    manifest.write_bytes(stale)
    for name in (".notes", "mine.parquet"):
        (store.workspace.inputs / name).touch()
    assert count_clicks(store) == count_clicks(store) == {"tent": 1}
    assert len(store.list_orphans()) == 1
    assert {".notes", "mine.parquet"} <= read_files(store).keys()
    store.recover_inputs()
    assert count_clicks(store) == {"tent": 1, "stove": 1}


@pytest.mark.parametrize(
    ("function", "expected"),
    [("manifest.write_manifest", {"tent": 1, "stove": 1}), ("garbage.collect_garbage", {"stove": 1})],
)
def test_interrupted_commit_leaves_one_state_and_no_orphan(store, write_file, function, expected):
    count_clicks(store, write_file(HEADER + MONDAY + TUESDAY))
    staged = store.stage_changes(forget_before=date(2024, 1, 2))
    with mock.patch(f"attento.ingestion.{function}", side_effect=SystemExit), pytest.raises(SystemExit):
        staged.commit()
    assert count_clicks(store) == expected
    assert len(read_files(store)) == 2
    assert store.read_manifest().is_erasure_pending == ("tent" not in expected)


def test_cutoff_applies_to_later_files_and_outlives_its_inputs(store, write_file):
    count_clicks(store, write_file(HEADER + MONDAY + TUESDAY), forget_before=date(2024, 1, 2))
    assert not store.read_manifest().is_erasure_pending
    store.stage_removal(["log.csv"]).commit()
    assert store.read_manifest().is_erasure_pending
    late = write_file(HEADER + "mat,2023-12-30\n" * 3 + "lamp,2024-01-05\n", "late.csv")
    staged = store.stage_changes(SourceFiles([late]), forget_before=date(2023, 1, 1))
    assert staged.forgotten_row_count == 3
    assert "before 2024-01-02 are forgotten: 3." in staged.reports[0].render_text()
    assert count_clicks(store, late) == {"lamp": 1}
    assert len(read_files(store)) == 2


def test_cutoff_of_release_0_1_0_is_kept(store, write_file):
    count_clicks(store, write_file(HEADER + MONDAY + TUESDAY), forget_before=date(2024, 1, 2))
    path = store.workspace.inputs / "manifest.json"
    path.write_text(json.dumps({"format": 1, "inputs": json.loads(path.read_text())["inputs"]}))
    assert store.read_manifest().is_erasure_pending
    assert count_clicks(store, write_file(HEADER + "mat,2024-01-01\n", "late.csv")) == {"stove": 1}


def test_undated_search_is_forgotten_with_its_events(store, write_file):
    searches = [{"query_id": "a", "user_query": "tent"}, {"query_id": "b", "user_query": "stove"}]
    events = [
        {"query_id": id_, "action_name": "click", "timestamp": f"2024-01-0{day}T10:00:00Z"}
        for id_, day in (("a", 1), ("b", 2))
    ]
    count_clicks(store, write_file(searches, "queries.ndjson"), write_file(events, "events.ndjson"))
    assert count_clicks(store, forget_before=date(2024, 1, 2)) == {"stove": 1}
