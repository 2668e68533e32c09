import io
import json
from itertools import permutations

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.api.inputs import check_sources
from attento.errors import AttentoError
from attento.ingestion.formats import records, text
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFile, SourceFiles
from attento.ingestion.table_reader import TableReader

RECORDS = [{"query": "desk lamp", "clicks": 3}, {"query": "sofa", "clicks": 2}]
EXPECTED = [("desk lamp", "3"), ("sofa", "2")]
HITS = [{"_index": "log", "_id": f"h{index}", "_source": record} for index, record in enumerate(RECORDS)]
FUZZ = settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))


def build_ga4_report(dimension, rows):
    return {
        "dimensionHeaders": [{"name": dimension}],
        "metricHeaders": [{"name": "clicks", "type": "TYPE_INTEGER"}],
        "rows": [{"dimensionValues": [{"value": a}], "metricValues": [{"value": b}]} for a, b in rows],
        "totals": [{"dimensionValues": [{"value": "RESERVED_TOTAL"}], "metricValues": [{"value": "5"}]}],
    }


RESPONSES = {
    "search": {
        "took": 2,
        "hits": {"total": {"value": 2}, "hits": HITS},
        "aggregations": {"top": {"buckets": [{"key": "a", "doc_count": 1}] * 5}},
    },
    "multi_search": {"responses": [{"hits": {"hits": [hit]}, "status": 200} for hit in HITS]},
    "fields": {"hits": {"hits": [{"_index": "a", "fields": {k: [r[k]] for k in r}} for r in RECORDS]}},
    "solr": {
        "responseHeader": {"params": {"q": "*:*"}},
        "response": {"numFound": 2, "docs": [{key: [r[key]] for key in r} for r in RECORDS]},
    },
    "search_console": {"rows": [{"keys": [r["query"]], "clicks": float(r["clicks"])} for r in RECORDS]},
    "ga4": build_ga4_report("query", EXPECTED),
    "ga4_batch": {
        "reports": [build_ga4_report("city", [("Lyon", "9")]), build_ga4_report("query", EXPECTED)]
    },
    "graphql": {"data": {"searches": {"edges": [{"node": record} for record in RECORDS]}}},
    "page": {"count": 2, "links": [{"href": "https://a.example/"}], "results": RECORDS},
    "array": RECORDS,
}


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("name", RESPONSES)
def test_records_are_found_in_one_or_several_responses(read_columns, name, indent):
    content = json.dumps(RESPONSES[name], indent=indent) + "\n"
    assert read_columns(content, "query", "clicks") == EXPECTED
    assert read_columns(content * 2, "query", "clicks") == EXPECTED * 2


def test_an_empty_response_has_no_rows(read_columns):
    empty = {"took": 1, "hits": {"hits": []}}
    assert read_columns([RESPONSES["search"], empty], "query", "clicks") == EXPECTED
    with pytest.raises(AttentoError, match="has no rows"):
        read_columns(json.dumps(empty))


def test_a_response_may_be_one_line_over_the_line_limit(read_columns, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE_LENGTH", 1000)
    assert len(read_columns(json.dumps({"rows": RECORDS * 3000}), "query")) == 6000


def test_search_console_dimensions_in_any_order(read_columns):
    columns = {
        "query": ("tea", "mug"),
        "page": ("https://a.example/1", "https://a.example/2"),
        "country": ("fra", "can"),
        "date": ("2025-01-01", "2025-01-02"),
        "device": ("MOBILE", "TABLET"),
    }
    for order in list(permutations(columns))[::13]:
        rows = [{"keys": [columns[name][index] for name in order], "clicks": 1} for index in range(2)]
        assert read_columns(json.dumps({"rows": rows}), *columns) == list(zip(*columns.values(), strict=True))
    with pytest.raises(AttentoError, match="--column query="):
        read_columns(json.dumps({"rows": [{"keys": ["fra"], "clicks": 1}]}))


def test_key_value_lists_become_columns(read_columns):
    def build_parameter(key, string=None, integer=None):
        return {"key": key, "value": {"string_value": string, "int_value": integer}}

    events = [
        {
            "query": "a",
            "event_params": [build_parameter("term", "lamp"), build_parameter("visit_id", None, 7)],
        },
        {"query": "b", "event_params": [build_parameter("visit_id", None, 8)]},
    ]
    parquet = io.BytesIO()
    pl.DataFrame(events).write_parquet(parquet)
    for content in (events, json.dumps(events), parquet.getvalue()):
        assert read_columns(content, "event_params.term", "event_params.visit_id") == [
            ("lamp", "7"),
            (None, "8"),
        ]


def test_custom_fields_do_not_exceed_the_column_limit(read_columns):
    products = [{"title": f"A{n}", "meta_data": [{"key": f"_cache_{n}", "value": "x"}]} for n in range(2100)]
    assert len(read_columns(products, "title")) == 2100


def test_the_lists_inside_a_record_are_not_its_table(read_columns):
    product = {
        "id": 1,
        "title": "Lamp",
        "variants": [{"id": 5, "title": "Red", "sku": "L-1"}, {"id": 6, "title": "Blue", "sku": "L-2"}],
        "categories": [{"id": 9, "name": "Lighting"}],
    }
    for document in ({"products": [product]}, {"product": product}, [product], product):
        rows = read_columns(json.dumps(document), "title", "variants.sku", "categories.name")
        assert rows == [("Lamp", "L-1|L-2|", "Lighting")]


def test_events_grouped_by_person_keep_that_person(read_columns):
    visits = [{"user_id": f"u{index}", "events": [record]} for index, record in enumerate(RECORDS)]
    assert read_columns(visits, "user_id", "query") == [("u0", "desk lamp"), ("u1", "sofa")]


def test_a_record_with_two_tables_is_not_a_page(read_columns):
    article = {"id": 1, "title": "A"}
    with pytest.raises(AttentoError, match="no query column"):
        read_columns([{"viewed": [article], "suggested": [article]}] * 2)


def test_a_record_with_unknown_keys_is_not_a_page(read_columns):
    product = {"Artikel": "Rote Lampe", "Bilder": [{"id": 1, "title": "Front"}]}
    with pytest.raises(AttentoError, match="no query column"):
        read_columns([product] * 2)


def test_matomo_days_and_visits(read_columns):
    days = {"2025-01-01": RECORDS[:1], "2025-01-02": [], "2025-01-03": RECORDS[1:]}
    assert read_columns(json.dumps(days), "date", "query") == [
        ("2025-01-01", "desk lamp"),
        ("2025-01-03", "sofa"),
    ]
    actions = [
        {"type": "action", "url": "https://a.example/"},
        {"type": "search", "siteSearchKeyword": "lmp"},
        {"type": "search", "siteSearchKeyword": "lamp"},
        {"type": "action", "url": "https://a.example/lamp"},
    ]
    visits = json.dumps([{"idVisit": 1, "visitorId": "f0", "actionDetails": actions}])
    assert read_columns(visits, "query", "url") == [("lmp", None), ("lamp", "https://a.example/lamp")]


def test_the_first_batch_has_the_keys_of_later_ones(write_file, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 200)
    rows = [{"note": 'a "b": c', "params": [{"key": "a", "value": 1}]}] * 300
    rows += [{"params": [{"key": "late", "value": 1}]}, {"query": "lamp", "object": {"id": 1}}]
    reader = TableReader(SourceFile(write_file(rows), None, ReadOptions()))
    assert {"query", "object.id", "params.late"} <= set(next(reader.table.read_batches()).columns)


def test_batches_are_bounded_in_cells(read_columns, monkeypatch):
    monkeypatch.setattr(records, "MAX_BATCH_CELLS", 20)
    rows = [{"query": f"q{n}", f"key{n}": 1} for n in range(30)]
    assert read_columns(rows, "#line", "query") == [(n + 1, f"q{n}") for n in range(30)]


def test_invalid_json_names_its_line(read_columns):
    with pytest.raises(AttentoError, match="invalid JSON on line 4"):
        read_columns('\n{"rows": [\n{"query": "a"},\n{"query" "b"}\n]}')


KEYS = ["query", "name", "id", "children", "rows", "keys", "clicks", "_source", "key", "value", "A", "1"]
KEYS += ["metricHeaders", "actionDetails", "node", "parent", "path", "@context", "@id", "2025-01-01"]
JSON_VALUES = st.recursive(
    st.sampled_from([None, 1, 1.5, True, "", "a", "A > B", "1"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(KEYS), values, max_size=4),
    max_leaves=12,
)


@FUZZ
@given(st.lists(JSON_VALUES, min_size=1, max_size=2))
def test_any_json_gives_a_report_or_an_error_message(write_file, values):
    path = [write_file(values)]
    result = check_sources(SourceFiles(path, path, path, path))
    assert result.reports or result.errors
