import csv
import gzip
import io
from datetime import date, datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.api.inputs import check_sources
from attento.corpus.loading import load_corpus
from attento.errors import AttentoError
from attento.ingestion.document_reader import read_documents
from attento.ingestion.formats import text
from attento.ingestion.options import DateOrder, ReadOptions
from attento.ingestion.report import DropReason
from attento.ingestion.source_files import SourceFiles

LOG = """query,doc_id,title,clicks,date
red kettle,007,"Kettle, Red",1200,2024-01-31
café mug,12,Mug,3,2024-02-01
"""
EXPECTED_DAYS = [("café mug", "12", date(2024, 2, 1), 3), ("red kettle", "007", date(2024, 1, 31), 1200)]
FUZZ = settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))


def load_clicks(*files, **options):
    return (
        load_corpus(files, options=ReadOptions(**options)).clicks.select("query", "doc_id", "clicks").rows()
    )


def get_dropped_lines(path):
    return {drop.reason: drop.first_lines for drop in check_sources(SourceFiles([path])).reports[0].dropped}


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        gzip.compress(LOG.encode()),
        LOG.replace("\n", "\r\n").encode("utf-8-sig"),
        LOG.replace("\n", "\r"),
        LOG.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + LOG.replace(",", ";").replace("1200", "1.200") + ";;;;\n",
        "Click report\nQuery,all\n\n" + LOG + "Total,,,1203,\n",
        LOG.replace("query,doc_id", "Search Term, Product ID ").replace("1200", '"1,200"'),
        LOG.replace("2024-01-31", "31/01/2024").replace("2024-02-01", "01/02/2024"),
        LOG.replace("\n", ",\n"),
        LOG + LOG.partition("\n")[0],
    ],
    ids=range(11),
)
def test_log_is_parsed_identically_in_every_dialect(write_file, content):
    assert load_corpus([write_file(content)]).days.rows() == EXPECTED_DAYS


def test_typed_formats_read_like_csv(write_file, tmp_path):
    table = pl.read_csv(
        LOG.encode(), schema_overrides={"doc_id": pl.String, "clicks": pl.Float64, "date": pl.Date}
    )
    table.write_parquet(tmp_path / "a [1].parquet")
    table.write_ndjson(tmp_path / "a.jsonl")
    table.write_json(tmp_path / "a.json")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("About").write(0, 0, "An export")
        table.write_excel(workbook, "Clicks", position="B3")
    for path in tmp_path.iterdir():
        assert load_corpus([path]).days.rows() == EXPECTED_DAYS, path


def test_directories_and_globs_are_expanded(write_file, tmp_path):
    write_file("query,doc_id\na,1\n", "days/1.csv")
    write_file("query,doc_id\nb,1\n", "days/2.CSV")
    write_file("", "days/_SUCCESS")
    assert (
        load_clicks(tmp_path / "days") == load_clicks(f"{tmp_path}/*/?.*") == [("a", "1", 1), ("b", "1", 1)]
    )


@pytest.mark.parametrize("separator", ["\t", ","])
def test_unmatched_quotes_consume_no_rows(write_file, separator):
    rows = [
        "query;doc_id;title",
        '"oak;1;Oak',
        "elm;2;Elm",
        'ash 12";3;Ash',
        'fir;4;"Fir',
        "yew;5;Yew",
        'box;6;Box 2"',
    ]
    assert len(load_clicks(write_file("\n".join(rows).replace(";", separator)))) == 6


@FUZZ
@given(st.lists(st.text('ab,"\n ', max_size=8), min_size=1, max_size=6), st.integers(5, 60))
def test_csv_round_trips_at_any_block_size(write_file, monkeypatch, texts, size):
    monkeypatch.setattr(text, "BLOCK_BYTES", size)
    content = io.StringIO()
    csv.writer(content).writerows(
        [("id", "text", "title"), *((n, f"x{t}", "T") for n, t in enumerate(texts))]
    )
    actual = [document.text for document in read_documents(write_file(content.getvalue()))]
    assert actual == [" ".join(f"x{t}".split()) for t in texts]


@FUZZ
@given(
    st.sampled_from(
        [b"", b"query,url,clicks,time\n", b'{"query":', b"PAR1", b"PK\x03\x04", b"\x1f\x8b", b"name,parent\n"]
    ),
    st.binary(max_size=30) | st.text('a1,\t"\n{}[]:/-', max_size=40).map(str.encode),
)
def test_arbitrary_bytes_give_a_report_or_an_error_message(write_file, start, rest):
    path = [write_file(start + rest)]
    result = check_sources(SourceFiles(path, path, path, path))
    assert result.reports or result.errors


@pytest.mark.parametrize(
    "dump", [lambda r: [r], lambda r: [{"index": {"_id": "1"}}, r], lambda r: [{"_source": r}]]
)
def test_ubi_events_join_queries_from_another_file(write_file, dump):
    def build_event(query_id, action, object_id, **fields):
        attributes = {
            "object": {"object_id": object_id, "name": "Tent"},
            "position": {"ordinal": {"index": 1}},
        }
        return {"query_id": query_id, "action_name": action, "event_attributes": attributes, **fields}

    queries = [
        {"query_id": "a", "user_query": "tent", "client_id": "c1"},
        {"query_id": "b", "user_query": "te", "client_id": "c1", "application": "type-ahead"},
        {"query_id": "c", "user_query": "stove", "client_id": "c2"},
    ]
    events = [
        build_event("a", "click", 7),
        build_event("a", "impression", 8),
        build_event("b", "click", 7, user_query="te"),
        build_event("d", "add_to_cart", "7", user_query="tent", user_id="u9"),
        build_event("e", "click", 7),
    ]
    files = [
        write_file([line for r in rows for line in dump(r)], f"{len(rows)}.ndjson")
        for rows in (queries, events)
    ]
    corpus = load_corpus(files)
    assert corpus.clicks.rows() == [("tent", "7", 2, 2)]
    assert corpus.queries["query", "clicks"].rows() == [("stove", 1), ("tent", 2)]
    assert corpus.documents["doc_id", "title"].rows() == [("7", "Tent")]


def test_search_console_exports(write_file):
    page = "https://shop.example/camping/family-tents"
    rows = [f"{page},tent,2,9,false", f"{page},tent,3,9,false", f"{page},,5,9,true", f"{page},yurt,0,4,false"]
    header = "data_date,url,query,clicks,impressions,is_anonymized_query\n"
    corpus = load_corpus([write_file(header + "".join(f"2024-03-01,{row}\n" for row in rows))])
    assert corpus.days.rows() == [("tent", page, date(2024, 3, 1), 5)]
    assert corpus.documents["title"].to_list() == ["family tents"]
    web = write_file("Häufigste Suchanfragen,Klicks,Impressionen,CTR,Position\nzelt,4,80,5%,2.1\n")
    assert load_corpus([web]).queries["query", "clicks"].rows() == [("zelt", 4)]


def test_google_ads_for_excel(write_file):
    lines = [
        "Search terms report",
        '"1 May 2024 - 31 May 2024"',
        "Search term\tKeyword\tClicks\tImpr.",
        'cheap tent\ttent\t"1,234"\t"9,000"',
        "yurt\ttent\t --\t3",
        'Total: Account\t --\t"1,234"\t"9,003"',
    ]
    queries = load_corpus([write_file("\r\n".join(lines).encode("utf-16"))]).queries
    assert queries["query", "clicks"].rows() == [("cheap tent", 1234)]


def test_headerless_logs_by_position(write_file):
    orcas = write_file('1\ttitle\tD1\thttp://a.example/x\n2\t"tent\tD2\thttp://a.example/y\n')
    assert load_clicks(orcas, columns=("query=2", "doc_id=3", "url=4")) == [
        ('"tent', "D2", 1),
        ("title", "D1", 1),
    ]
    sogou = "00:00:01\t07\t[帐篷+价格]\t1 1\ta.example/1.html\n00:00:09\t07\t[睡袋]\t2 1\ta.example/2.html\n"
    options = ReadOptions(("time=1", "user=2", "query=3", "url=5"), "gb18030")
    assert load_corpus([write_file(sogou.encode("gb18030"))], options=options).follow_ups.rows() == [
        ("帐篷 价格", "睡袋", 1)
    ]


def test_dropped_rows_are_reported_by_line(write_file):
    path = write_file(
        'query,clicks,time\n"a\nb",1,\nc,many,\nd,1,never\ne,1,,x\nf\ng,1,\nh,0,\ni,1,\nj@k.example,1,\n'
    )
    assert get_dropped_lines(path) == {
        DropReason.INVALID_CLICKS: (4,),
        DropReason.INVALID_TIME: (5,),
        DropReason.TOO_MANY_FIELDS: (6,),
        DropReason.TOO_FEW_FIELDS: (7,),
        DropReason.NO_CLICKS: (9,),
        DropReason.PII: (11,),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("query,title\n", "has no rows"),
        ("query,clicks\na,x\nb,y\nc,1\n", "Most of the 3 rows"),
        ("query,clicks\na,0\n", "no row to keep"),
        ("Suchbegriff,doc_id,title\na,1,T\nb,1,T\n", "--column query=HEADER"),
        ("query,query\na,b\n", "two columns named query"),
        ("query,time\na,01/02/2024\n", "01/02/2024 on line 2: pass --date-order"),
        ("query\ncafé\n".encode("cp1252"), "--encoding"),
        (gzip.compress(LOG.encode())[:-12], "truncated"),
    ],
    ids=range(9),
)
def test_error_message_names_the_cause(write_file, content, message):
    with pytest.raises(AttentoError, match=message):
        load_corpus([write_file(content)])


def test_options_resolve_ambiguous_input(write_file):
    path = write_file("Suchbegriff,time\ncafé,01/02/2024\n".encode("cp1252"))
    options = ReadOptions(("query=suchbegriff",), "cp1252", DateOrder.MONTH_FIRST)
    assert load_corpus([path], options=options).days.rows() == [("café", None, date(2024, 1, 2), 1)]
    with pytest.raises(AttentoError, match="No file has a column Nutzer"):
        load_clicks(write_file(LOG), columns=("user=Nutzer",))


def test_later_batch_sets_date_order_and_adds_a_key(write_file, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 50)
    records = [
        {"id": 1, "title": "A", "published": "01/02/2024"},
        {"id": 2, "title": "B", "published": "13/02/2024"},
    ]
    documents = load_corpus([write_file([*records, {"id": 3, "Title": "C", "category": "X>Y"}])]).documents
    assert documents["title", "published", "category"].rows() == [
        ("A", date(2024, 2, 1), None),
        ("B", date(2024, 2, 13), None),
        ("C", None, "X > Y"),
    ]


def test_a_row_number_is_not_a_document_id(write_file):
    path = write_file("id,query,title\n" + "".join(f"{n},tent,Tent\n" for n in range(30)))
    assert load_corpus([path]).documents.height == 1


def test_documents_to_tag_keep_their_order_and_need_no_id(write_file):
    path = write_file(
        [{"title": "B"}, {"id": "9"}, {"text": "only text", "published": str(datetime(2024, 5, 6))}, {}]
    )
    assert [(d.id, d.title, d.text, d.published) for d in read_documents(path)] == [
        (None, "B", None, None),
        ("9", None, None, None),
        (None, None, "only text", date(2024, 5, 6)),
        (None, None, None, None),
    ]
    with pytest.raises(AttentoError, match="Line 2"):
        list(read_documents(write_file('{"title": "A"}\n{"title"\n')))


@pytest.mark.parametrize(
    "content",
    [
        "# A tree\n1 - Sport\n2 - Sport > Ball, Bat\n",
        "Sport\n  Ball, Bat\n",
        "Sport/Ball, Bat\n",
        'id,parent,name\n2,1.0,"Ball, Bat"\n1,,Sport\n8,9,Lost\n',
        'name,parent\n"Ball, Bat",Sport\n',
        "Ids\t\tTiers\t\tMore\nID\tName\tTier 1\tTier 2\t\n1\tx\tSport\t\t\n2\ty\tSport\tBall, Bat\tSCD\n",
        'Level 1,Level 2\nSport,\n,"Ball, Bat"\nSPORT,\n',
        [{"path": ["Sport", "Ball, Bat"]}],
    ],
    ids=range(8),
)
def test_category_trees(write_file, content):
    paths = load_corpus(categories=[write_file(content, "tree.txt")]).categories["path"].to_list()
    assert paths == [["Sport"], ["Sport", "Ball, Bat"]]


def test_entity_lists(write_file):
    names = write_file("Washington, D.C.\n\nOslo\n", "names.txt")
    table = write_file(
        'Name,Aliases,Type,Category\nAcme,"Acme, Inc., ACM",firm|maker,Trade\nOslo,Christiania\n'
    )
    assert load_corpus(entities=[names, table]).entities.rows() == [
        ("Acme", ["ACM", "Acme, Inc."], ["firm", "maker"], "Trade"),
        ("Oslo", ["Christiania"], [], None),
        ("Washington, D.C.", [], [], None),
    ]
