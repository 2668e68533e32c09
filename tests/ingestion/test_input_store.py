import gzip
import json
from datetime import date

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.config.corpus import CorpusConfig
from attento.corpus.loading import aggregate_inputs, load_corpus
from attento.errors import AttentoError
from attento.ingestion.input_store import InputStore
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFiles
from attento.runtime.workspace import Workspace

HEADER = "query,doc_id,user,time\n"
MONDAY, TUESDAY = "tent,1,ann,2024-01-01\n", "stove,2,bob,2024-01-02\n"


@pytest.fixture
def store(tmp_path):
    return InputStore(Workspace.open(tmp_path / "workspace"))


def add_files(store, *files, **changes):
    staged = store.stage_changes(SourceFiles(files), **changes)
    staged.commit()
    return dict(aggregate_inputs(staged, CorpusConfig()).queries["query", "clicks"].rows())


def read_stored_files(store):
    return {path.name: path.read_bytes() for path in store.workspace.inputs.iterdir()}


def test_a_file_added_again_under_any_name_changes_nothing(store, write_file):
    add_files(store, write_file(HEADER + MONDAY))
    before = read_stored_files(store)
    assert add_files(store, write_file(gzip.compress((HEADER + MONDAY).encode()), "copy.gz")) == {"tent": 1}
    assert read_stored_files(store) == before


def test_one_invalid_file_rolls_back_all_changes(store, write_file):
    add_files(store, write_file(HEADER + MONDAY))
    before = read_stored_files(store)
    with pytest.raises(AttentoError):
        add_files(
            store, write_file(HEADER + TUESDAY, "good.csv"), write_file("", "bad.csv"), replace=["log.csv"]
        )
    assert read_stored_files(store) == before


def test_uncommitted_changes_are_discarded(store, write_file):
    store.stage_changes(SourceFiles([write_file(HEADER + MONDAY)]))
    assert add_files(store, write_file(HEADER + TUESDAY)) == {"stove": 1}
    assert len(read_stored_files(store)) == 2


@pytest.mark.parametrize("name", ["log.csv", "corrected.csv"])
def test_a_corrected_file_replaces_and_the_call_can_be_repeated(store, write_file, name):
    add_files(store, write_file(HEADER + MONDAY))
    for _ in range(2):
        assert add_files(store, write_file(HEADER + TUESDAY, name), replace=["log.csv"]) == {"stove": 1}
    with pytest.raises(AttentoError, match="no input typo"):
        add_files(store, write_file(HEADER + MONDAY), replace=["typo"])


def test_a_log_that_grows_is_counted_once_and_a_rotated_one_adds_up(store, write_file):
    add_files(store, write_file(HEADER + MONDAY))
    assert add_files(store, write_file(HEADER + MONDAY + TUESDAY)) == {"tent": 1, "stove": 1}
    assert add_files(store, write_file(HEADER + MONDAY, "old.csv")) == {"tent": 1, "stove": 1}
    assert add_files(store, write_file(HEADER + "tent,1,cy,2024-01-03\n")) == {"tent": 2, "stove": 1}


def test_a_file_read_with_better_options_is_counted_once(store, write_file):
    path = write_file("query,Anzahl\ntent,5\n")
    store.stage_changes(SourceFiles([path], options=ReadOptions(("clicks=none",)))).commit()
    staged = store.stage_changes(SourceFiles([path], options=ReadOptions(("clicks=Anzahl",))))
    assert aggregate_inputs(staged, CorpusConfig()).queries["clicks"].item() == 5


def test_search_console_may_rewrite_a_day(store, write_file):
    header = "data_date,url,query,clicks\n"
    add_files(store, write_file(header + "2024-01-01,/a,tent,2\n2024-01-02,/a,tent,1\n"))
    assert add_files(store, write_file(header + "2024-01-02,/a,tent,4\n", "later.csv")) == {"tent": 6}


def test_expired_days_are_deleted_and_not_added_again(store, write_file):
    path = write_file(HEADER + MONDAY + TUESDAY)
    add_files(store, path)
    assert add_files(store, forget_before=date(2024, 1, 2)) == add_files(store, path) == {"stove": 1}
    assert pl.read_parquet(store.workspace.inputs / "*.parquet")["typed"].to_list() == ["stove"]
    with pytest.raises(AttentoError, match="No row is as late"):
        add_files(store, forget_before=date(2030, 1, 1))
    assert add_files(store) == {"stove": 1}


def test_a_later_documents_table_corrects_a_title(store, write_file):
    add_files(store, write_file("id,title,text\n1,Tnet,Sleeps two\n", "a.csv"))
    add_files(
        store, write_file("id,title\n1,Tent\n", "b.csv"), write_file("query,doc_id,title\ntent,1,Old\n")
    )
    assert aggregate_inputs(store.stage_changes(), CorpusConfig()).documents["title", "text"].rows() == [
        ("Tent", "Sleeps two")
    ]


def test_no_pii_is_stored(store, write_file):
    rows = "tent,ann-lee,visit-9,/a?email=ann@mail.example\nann@mail.example,ann-lee,visit-9,/a\n"
    add_files(store, write_file("query,user,session,url\n" + rows))
    directory = store.workspace.inputs
    stored = pl.read_parquet(directory / "*.parquet").write_csv()
    assert "tent" in stored
    assert not any(secret in stored for secret in ("ann", "visit-9", "mail"))
    assert next(directory.glob("*.rejects.csv")).read_text() == "line,reason\n3,personal data in the query\n"


def test_newer_manifest_is_rejected_and_unmodified(store, write_file):
    (store.workspace.inputs / "manifest.json").write_text(json.dumps({"format": 99}))
    before = read_stored_files(store)
    with pytest.raises(AttentoError, match="upgrade"):
        add_files(store, write_file(HEADER + MONDAY))
    assert read_stored_files(store) == before


def to_comparable(corpus):
    """Return all rows without `file_group`, the only column that depends on the split into files."""
    tables = vars(corpus).values()
    return [t if t is corpus.warnings else t.drop("file_group", strict=False).rows() for t in tables]


ROW = st.tuples(
    st.sampled_from(["tent", "Tent", "red tent", "stove", "Sale_20240101"]),
    st.sampled_from(["Tent | Acme", "Stove | Acme", "Mat | Acme", "Lamp", ""]),
    st.sampled_from(["ann", "ann", "bob", "cy", ""]),
    st.sampled_from(["2024-01-01 10:00:00", "2024-01-01 10:05:00", "2024-01-02", ""]),
)


@settings(derandomize=True, deadline=None, max_examples=20, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(ROW, st.integers(0, 2)), min_size=8, max_size=30), st.randoms())
def test_any_split_in_any_order_with_any_salt_gives_one_corpus(write_file, rows, random):
    def load_parts(parts):
        texts = ["query,title,user,time\n" + "".join(",".join(row) + "\n" for row in part) for part in parts]
        config = CorpusConfig(
            min_bot_daily_rows=4, min_bot_median_multiple=2, min_bot_daily_repeats=3, min_site_name_ratio=0.5
        )
        return load_corpus(
            [write_file(text, f"shard-{n}.csv") for n, text in enumerate(texts)], config=config
        )

    unsplit = load_parts([[row for row, _ in rows]])
    random.shuffle(rows)
    parts = [part for n in range(3) if (part := tuple(row for row, file in rows if file == n))]
    if len({tuple(sorted(part)) for part in parts}) == len(parts):  # duplicate files count once
        assert to_comparable(load_parts(parts)) == to_comparable(unsplit)


def test_replace_rejects_ambiguous_and_unknown_names(store, write_file):
    add_files(store, write_file(HEADER + MONDAY))
    add_files(store, path := write_file(HEADER + TUESDAY))
    with pytest.raises(AttentoError, match="2 inputs came from"):
        add_files(store, path, replace=["log.csv"])
    with pytest.raises(AttentoError, match="no input lgo"):
        add_files(store, path, replace=["lgo.csv"])
    assert add_files(store) == {"tent": 1, "stove": 1}


def test_superseded_file_is_ignored_unless_it_is_a_replacement(store, write_file):
    old, new = write_file(HEADER + MONDAY), write_file(HEADER + TUESDAY, "corrected.csv")
    add_files(store, old)
    add_files(store, new, replace=["log.csv"])
    assert add_files(store, old, new) == {"stove": 1}
    assert add_files(store, old, replace=["corrected.csv"]) == {"tent": 1}


def test_reordered_or_extended_copy_counts_once_and_restores_no_expired_day(store, write_file):
    add_files(store, write_file(HEADER + MONDAY + TUESDAY))
    assert add_files(store, write_file(HEADER + TUESDAY + MONDAY, "sorted.csv")) == {"tent": 1, "stove": 1}
    add_files(store, forget_before=date(2024, 1, 2))
    grown = write_file(HEADER + MONDAY + TUESDAY + "lamp,3,cy,2024-01-03\n", "grown.csv")
    assert add_files(store, grown) == {"stove": 1, "lamp": 1}


def test_overlapping_days_are_reported(store, write_file):
    add_files(store, write_file(HEADER + MONDAY + TUESDAY))
    other = write_file(HEADER + (MONDAY + TUESDAY).replace("ann", "cy"), "other.csv")
    assert "overlap" in store.stage_changes(SourceFiles([other])).reports[0].render_text()


@pytest.mark.parametrize("time", ["2026031413", "202603141305", "20260314130500", '"46095,5451"'])
def test_numeric_timestamps_are_parsed(store, write_file, time):
    staged = store.stage_changes(SourceFiles([write_file(f"{HEADER}tent,1,ann,{time}\n")]))
    assert staged.reports[0].days == (date(2026, 3, 14),) * 2


def test_impressions_are_not_counted_as_clicks(store, write_file):
    log = write_file("query,Event count,Event type\ntent,4,click\ntent,90,impression\nstove,2,search\n")
    assert add_files(store, log) == {"tent": 4, "stove": 2}


def test_invalid_arguments_delete_nothing(store, write_file):
    add_files(store, write_file(HEADER + MONDAY + TUESDAY), write_file("id,title\n1,Tent\n", "titles.csv"))
    with pytest.raises(AttentoError, match="different input type"):
        add_files(store, write_file(HEADER + TUESDAY, "new.csv"), replace=["titles.csv"])
    with pytest.raises(AttentoError, match="No row is as late"):
        add_files(store, forget_before=date(2042, 1, 1))
    add_files(store, forget_before=date(2024, 1, 2))
    assert add_files(store, write_file(HEADER + TUESDAY + MONDAY, "sorted.csv")) == {"stove": 1}


def test_documents_table_can_be_reverted(store, write_file):
    for title in ("Tent", "Tnet", "Tent"):
        add_files(store, write_file(f"id,title\n1,{title}\n"))
        assert aggregate_inputs(store.stage_changes(), CorpusConfig()).documents["title"].item() == title
