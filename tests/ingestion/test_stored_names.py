"""The names and hashes that release 0.1.0 stored. Existing workspaces depend on them."""

import json

import polars as pl

from attento.corpus.loading import load_corpus
from attento.ingestion.input_store import InputStore
from attento.ingestion.source_files import SourceFiles
from attento.runtime.workspace import Workspace


def test_manifest_keys_columns_and_file_names(write_file, tmp_path):
    sources = SourceFiles(
        [write_file("query,doc_id,time\ntent,1,2024-01-01 10:00\n")],
        [write_file("id,title\n1,Tent\n", "documents.csv")],
        [write_file("name,aliases\nAcme,ACM\n", "entities.csv")],
        [write_file("Sport > Tennis\n", "categories.txt")],
    )
    store = InputStore(Workspace.open(tmp_path / "workspace"))
    staged = store.stage_changes(sources)
    staged.commit()
    records = json.loads((staged.directory / "manifest.json").read_text())["inputs"]
    assert " ".join(records[0]) == (
        "path kind digest rows_added bytes_digest stored rows shape call restates_days first_day last_day "
        "supersedes replaced kept_from source aggregated has_documents covered_days hosts segment_signature"
    )
    assert [record["kind"] for record in records] == ["log", "documents", "entities", "categories"]
    paths = [staged.directory / f"{record['stored']}.parquet" for record in records]
    assert [" ".join(pl.read_parquet_schema(path)) for path in paths] == [
        "typed doc_id has_id url title category clicks day clock user session stands_in query_id is_search",
        "doc_id has_id url title category text published",
        "name aliases concepts category",
        "path",
    ]
    assert [path.stem for path in paths] == [
        "90db17e68490e272f4d1f05da5c1df8f",
        "dcd3494c28166d74abaf30bc98c7997d",
        "2e8cbafd031ed297578a5b5931c6c33e",
        "e03f0d6a2887567c8784e3fad2d54f44",
    ]
    assert store.list_inputs() == list(staged.inputs)


def test_hashed_document_ids(write_file):
    corpus = load_corpus(documents=[write_file("id,title\n,Tent\nann@mail.example,Stove\n")])
    assert corpus.documents["doc_id"].to_list() == ["id-a54ca83aced1a113", "title-f92df31c4da24573"]
