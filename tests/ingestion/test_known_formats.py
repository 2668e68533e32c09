"""Each fixture has the shape of a tool's export, with fictional values."""

import json
from datetime import date
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.api.inputs import check_sources
from attento.corpus.loading import load_corpus
from attento.ingestion.document_reader import read_documents
from attento.ingestion.formats import text
from attento.ingestion.options import ReadOptions
from attento.ingestion.report import DropReason
from attento.ingestion.source_files import SourceFiles

FUZZ = settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
PAGE = "https://garden.example/tools/oak-rake"


@pytest.fixture
def read_rows(write_file):
    """Return a function that returns a file's report, and the named columns of its retained rows."""

    def read_rows(content, columns, *overrides):
        result = check_sources(SourceFiles([write_file(content)], options=ReadOptions(overrides)), None, 100)
        assert result.errors == ()
        return result.reports[0], [tuple(row[n] for n in columns.split()) for row in result.previews[0]]

    return read_rows


def build_search(query_id, query):
    body = json.dumps({"query": {"match": {"name": query}}})
    return {"query_id": query_id, "user_query": query, "query": body, "client_id": f"c{query_id}"}


def build_event(query_id, action, object_id=None, **fields):
    attributes = (
        {"object": {"object_id": object_id, "description": f"Item {object_id}"}} if object_id else None
    )
    return {"action_name": action, "query_id": query_id, "event_attributes": attributes, **fields}


@pytest.mark.parametrize("block_bytes", [150, 1 << 20])
@pytest.mark.parametrize("step", [1, -1])
def test_ubi_searches_and_events_share_a_file(write_file, monkeypatch, block_bytes, step):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    records = [
        build_search("1", "rake"),
        build_search("2", "hose"),
        build_search("3", "spade"),
        build_event("1", "search", message="rake", page_id="/search"),
        build_event("1", "impression", "R2"),
        build_event("1", "item_click", "R1"),
        build_event("2", "click", "H1"),
    ]
    corpus = load_corpus([write_file(records[::step])])
    assert corpus.clicks["query", "doc_id", "clicks"].rows() == [("hose", "H1", 1), ("rake", "R1", 1)]
    assert corpus.queries["query", "clicks"].rows() == [("hose", 1), ("rake", 1), ("spade", 1)]
    assert corpus.documents["title"].to_list() == ["Item H1", "Item R1"]


def test_ubi_action_names(read_rows):
    clicks = [
        "ｃｌｉｃｋ",
        "resultClick",
        "CLICK_THROUGH",
        "select_item",
        "product-view",
        "addToCart",
        "search_result_tap",
    ]
    others = ["impression", "product_hover", "remove_from_cart", "filter_click", "view_item_list", "review"]
    events = [build_event("1", action, action, user_query="rake") for action in clicks + others]
    report, rows = read_rows([*events, build_event("1", "button_click", user_query="rake")], "doc_id")
    assert rows == [(action,) for action in clicks]
    assert report.columns["title"] == "event_attributes.object.description"
    assert "product_hover (1)" in report.remarks[0]


@pytest.mark.parametrize(
    "content",
    [
        "Top queries,Last 3 months Clicks,Previous 3 months Clicks,Last 3 months Impressions\n"
        "rake,42,7,900\nhose,0,5,30\n",
        "Häufigste Suchanfragen,Letzte 7 Tage Klicks,Vorherige 7 Tage Klicks\nrake,42,7\nhose,0,5\n",
        "Suosituimmat kyselyt,Napsautukset,Näytöt,Osuus,Sijainti\nrake,42,900,4.67%,3.5\nhose,0,30,0%,12\n",
        "query,clicks,impressions,ctr,position\nrake,42.0,900.0,0.04,3.5\nhose,0.0,30.0,0,12\n",
    ],
    ids=range(4),
)
def test_search_console_queries(read_rows, content):
    report, rows = read_rows(content, "query clicks")
    assert rows == [("rake", 42)]
    assert (report.source, report.is_aggregated, report.restates_days) == ("search-console", True, False)
    assert not any(dropped.reason.is_error for dropped in report.dropped)


@pytest.mark.parametrize(
    ("header", "url"),
    [
        ("date,query,page,clicks,impressions,position", PAGE),
        ("Datum,Suchanfrage,Seite,Klicks,Impressionen,Position", PAGE),
        ("data_date,query,url,clicks,impressions,sum_position", PAGE),
        ("data_date,query,site_url,clicks,impressions,sum_top_position", None),
    ],
)
def test_search_console_days(read_rows, header, url):
    lines = [header, f"2026-05-01,rake,{PAGE},4,9,2", f"2026-05-02,rake,{PAGE},0,9,2"]
    report, rows = read_rows("\n".join(lines), "query url clicks date")
    assert rows == [("rake", url, 4, "2026-05-01")]
    assert (report.restates_days, report.has_documents) == (True, bool(url))
    assert report.covered_days == (date(2026, 5, 1), date(2026, 5, 2))


@pytest.mark.parametrize(
    ("header", "total"),
    [
        ("Search term,Match type,Campaign,Keyword,Interactions,Impr.", "Total: "),
        ("Suchbegriff,Keyword-Option,Kampagne,Keyword,Klicks,Impr.", "Gesamt: "),
        ("Terme de recherche,Type de correspondance,Campagne,Mot clé,Clics,Impr.", "Total\u00a0: "),
        ("Поисковый запрос,Тип соответствия,Кампания,Ключевое слово,Клики,Показы", "Итого: "),
        ("検索語句,マッチタイプ,キャンペーン,キーワード,クリック数,表示回数", "合計："),
    ],
)
def test_google_ads_search_terms(read_rows, header, total):
    table = [
        header,
        'buy oak rake,Broad,Spring,rake,"1,100",9000',
        "rake: how to,Broad,Spring,rake,8,90",
        f"{total}Other, --, --, --,3,50",
        f'{total}Account, --, --, --,"4,000",50000',
    ]
    report, rows = read_rows("\n".join(["Report", "May 2026", *table, *table]), "query clicks")
    assert rows == [("buy oak rake", 1100), ("rake: how to", 8)] * 2
    assert (report.source, report.is_aggregated) == ("google-ads", True)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("query,clicks\nrake,30\nhose,9\nYhteensä,39\n", ["rake", "hose"]),
        ("query,clicks\nrake,3\nhose,9\nRazem: hasła,12\nRazem: konto,70\n", ["rake", "hose"]),
        ("query,url,clicks\nSumme,,12\nrake,/a,3\nhose,/b,9\n", ["rake", "hose"]),
        ("query,clicks\nRake,10\nHose,20\nSpade,30\n", ["Rake", "Hose", "Spade"]),
        ("query,clicks\nSpade,30\nHose,20\nRake,10\n", ["Spade", "Hose", "Rake"]),
        ("query,clicks\nrake,3\nhose,9\nMoss: Book Two,90\n", ["rake", "hose", "Moss: Book Two"]),
        ("query,url,clicks\nrake,/a,3\nhose,/b,9\nMoss: II,/c,12\n", ["rake", "hose", "Moss: II"]),
    ],
    ids=range(7),
)
def test_totals_are_found_by_structure(read_rows, content, expected):
    assert [query for (query,) in read_rows(content, "query")[1]] == expected


def test_ga4_events(read_rows):
    lines = [
        "event_timestamp,event_name,user_id,user_pseudo_id,ga_session_id,search_term,page_location",
        "1777629600000000,view_search_results,,11.1,1777629600,rake,https://garden.example/find?w=rake",
        f"1777629601000000,select_content,,22.2,1777629600,rake,{PAGE}",
        f"1777629602000000,page_view,,22.2,1777629600,,{PAGE}",
    ]
    report, rows = read_rows("\n".join(lines), "query url time user session")
    assert [row[:3] for row in rows] == [
        ("rake", None, "2026-05-01T10:00:00"),
        ("rake", PAGE, "2026-05-01T10:00:01"),
    ]
    assert len({value for row in rows for value in row[3:]} - {None}) == 4
    assert not report.is_aggregated


def test_ga4_search_term_is_found_among_many_frequent_parameters(read_rows):
    def build_record(name, parameters):
        pairs = [{"key": key, "value": {"string_value": value}} for key, value in parameters.items()]
        return {"event_name": name, "user_pseudo_id": "1.1", "event_params": pairs}

    page_view = build_record("page_view", {f"custom_{n}": "x" for n in range(250)})
    records = [page_view, page_view, build_record("search", {"search_term": "rake"})]
    assert read_rows(records, "query")[1] == [("rake",)]


@pytest.mark.parametrize(
    "content",
    [
        "# Start date: 20260501\nSearch term,Total users,Event count\nrake,4,12\n(not set),1,3\n",
        "Suchbegriff,Ereignisanzahl,Nutzer insgesamt\nrake,12,4\n",
        "label,nb_visits,nb_hits,nb_pages_per_search\nrake,12,15,1.2\nOthers,5,5,1\n",
        "Label,Searches,Search Results pages,% Search Exits\nrake,12,1.2,5%\n".encode("utf-16"),
        [{"label": "rake", "nb_visits": 12, "segment": "siteSearchKeyword==rake"}],
    ],
    ids=range(5),
)
def test_analytics_reports_are_not_anonymized(read_rows, content):
    report, rows = read_rows(content, "query clicks")
    assert rows == [("rake", 12)]
    assert not report.is_aggregated


@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        (
            [
                "oak+rake",
                "long%20hose",
                "b%C3%AAche+c%2B%2B",
                "c++",
                "c+++book",
                "100% cotton",
                "100%acrylic",
            ],
            ["oak rake", "long hose", "bêche c++", "c++", "c++ book", "100% cotton", "100%acrylic"],
        ),
        (["oak+rake", "hose", "c++11"], ["oak rake", "hose", "c++11"]),
        (["c++", "100% cotton", "salt+pepper", "oak rake", "1+1", "10%25"], None),
        (["oak rake", "long hose", "old%20spade"], ["oak rake", "long hose", "old spade"]),
        (["oak%2520rake", "ann%40mail.example"], ["oak rake"]),
    ],
    ids=range(5),
)
def test_url_encoded_queries(read_rows, queries, expected):
    _, rows = read_rows("\n".join(["query", *queries]), "query")
    assert [query for (query,) in rows] == (expected or queries)


@FUZZ
@given(
    st.lists(st.from_regex(r"[a-cé中]{2}[+%&]{0,2} [a-c]{2}", fullmatch=True), min_size=1, max_size=5),
    st.sampled_from([quote, quote_plus, str]),
)
def test_queries_round_trip_through_url_encoding(read_rows, queries, encode):
    assert read_rows("\n".join(["query", *map(encode, queries)]), "query")[1] == [(q,) for q in queries]


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Body (HTML),Product Category,Type,Published,Variant SKU,Vendor",
        "URL handle,Title,Description,Product category,Type,Published on online store,SKU,Vendor",
    ],
)
def test_shopify_variants_fold_into_their_product(read_rows, write_file, header):
    lines = [
        header,
        "oak-rake,Oak Rake,<p>Wide.</p><img src=a.png>,Garden > Tools,Rake,true,R-1,Elm",
        *(f"oak-rake,,,,,,R-{n}," for n in (2, 3, 4)),
        "hose,Hose,Long.,,Watering,true,H-1,Elm",
    ]
    report, rows = read_rows("\n".join(lines), "id title text category published")
    assert rows == [
        ("oak-rake", "Oak Rake", "Wide.", "Garden > Tools", None),
        ("hose", "Hose", "Long.", "Watering", None),
    ]
    assert [(dropped.reason, dropped.rows) for dropped in report.dropped] == [(DropReason.VARIANT, 3)]
    assert [document.id for document in read_documents(write_file("\n".join(lines)))] == ["oak-rake", "hose"]


def test_woocommerce_products(read_rows):
    lines = [
        "ID,Type,SKU,Name,Published,Short description,Description,Categories",
        r'1,variable,R,Rake,1,Short.,Wide.\nLight.,"Garden > Rakes\, Hoes, Offers"',
        "2,variation,R-S,Rake - Small,1,,,",
        '3,simple,,Hose,1,Long.,,"Watering, Garden > Hoses"',
    ]
    report, rows = read_rows("\n".join(lines), "id text category")
    assert rows == [("R", "Wide. Light.", "Garden > Rakes, Hoes"), ("3", "Long.", "Watering")]
    assert report.remarks == ()


def test_merchant_feed(read_rows):
    lines = [
        "id\ttitle\tlink\tproduct_type\tgoogle_product_category",
        f"1\tRake\t{PAGE}\tGarden > Rakes, Offers > Tools\t689",
        f"2\tSeed\t{PAGE}2\tSeeds, Bulbs & Plants > Seeds\t",
        f"3\tHose\t{PAGE}3\t\tGarden > Hoses",
        f"4\tSpade\t{PAGE}4\t\t689",
    ]
    expected = ["Garden > Rakes", "Seeds, Bulbs & Plants > Seeds", "Garden > Hoses", None]
    assert [category for (category,) in read_rows("\n".join(lines), "category")[1]] == expected


@pytest.mark.parametrize(
    "header",
    [
        "ID,post_title,post_content,post_date,post_status,post_type,post_password",
        "post_id,title,content,post_date,status,post_type,post_password",
    ],
)
def test_wordpress_gives_only_public_posts(read_rows, header):
    content = "<!-- wp:paragraph --><p>Cut in <b>May</b>.</p>[gallery ids=1]<!-- /wp:paragraph -->"
    states = ["publish,post,", "draft,post,", "private,page,", "publish,post,pw", "inherit,revision,"]
    states += ["future,post,", "publish,nav_menu_item,", "publish,feedback,"]
    table = "\n".join(
        [header, *(f"{n},Pruning,{content},2026-05-01 09:00:00,{s}" for n, s in enumerate(states))]
    )
    assert read_rows(table, "id title text published")[1] == [("0", "Pruning", "Cut in May.", "2026-05-01")]
    assert read_rows(table, "id", "post_type=none")[1] == [("0",), ("6",), ("7",)]


@pytest.mark.parametrize("is_split", [False, True])
def test_query_record_and_its_search_event_are_one_search(write_file, is_split):
    searches = [build_search("1", "rake"), build_search("2", "rake")]
    events = [build_event("1", "on_search", user_query="rake")]
    parts = [searches, events] if is_split else [searches + events]
    paths = [write_file(part, f"{index}.jsonl") for index, part in enumerate(parts)]
    assert load_corpus(paths).queries["query", "clicks"].rows() == [("rake", 2)]
    assert sum(map(len, check_sources(SourceFiles(paths), None, 10).previews)) == 2


@pytest.mark.parametrize(
    ("query", "encoding", "expected"),
    [
        ("%u82B1%u56ED", "utf-8", "花园"),
        ("rose%20%uD83C%uDF39", "utf-8", "rose 🌹"),
        ("%25u82B1", "utf-8", "花"),
        ("b%C3%AAche ronde", "utf-8", "bêche ronde"),
        ("b%EAche%20ronde", "cp1252", "bêche ronde"),
        ("b%C3%AAche", "cp1252", "bêche"),
        (quote("毛巾", encoding="gb18030"), "gb18030", "毛巾"),
        (quote("毛", encoding="gb18030"), "gb18030", "毛"),
        ("100%acrylic", "cp1252", "100%acrylic"),
        ("echo %date%", "utf-8", "echo %date%"),
        ("b%EAche ronde", "utf-8", None),
        ("b%25EAche", "utf-8", None),
        ("%E8%8A", "utf-8", None),
        ("%uD83C", "utf-8", None),
    ],
)
def test_escapes_are_decoded_or_rejected(write_file, query, encoding, expected):
    path = write_file(f"query\noak rake\nhose\n{query}\n")
    result = check_sources(SourceFiles([path], options=ReadOptions(encoding=encoding)), None, 5)
    assert [row["query"] for row in result.previews[0][2:]] == ([expected] if expected else [])
    assert [d.reason for d in result.reports[0].dropped] == ([] if expected else [DropReason.INVALID_ESCAPES])


@pytest.mark.parametrize("header", ["is_click", "was_clicked", "hasClick"])
@pytest.mark.parametrize(("true", "false"), [("1", "0"), ("True", "False")])
def test_click_flags(read_rows, header, true, false):
    _, rows = read_rows(f"query,doc_id,{header}\nrake,R1,{true}\nrake,R2,{false}\n", "doc_id clicks")
    assert rows == [("R1", 1)]


@pytest.mark.parametrize(
    "content",
    [
        "Search term,Event count\n,19,Grand total\nrake,12\nhose,7\n",
        "Suchbegriff,Ereignisanzahl\nrake,12\nhose,7\n,19,Gesamtsumme\n",
        "Search term,Total users,\n,15,Grand total\nrake,12,\nhose,7,\n",
    ],
    ids=range(3),
)
def test_ga4_total_with_a_trailing_label(read_rows, content):
    report, rows = read_rows(content, "query clicks")
    assert rows == [("rake", 12), ("hose", 7)]
    assert [dropped.reason for dropped in report.dropped] == [DropReason.NOT_DATA]
