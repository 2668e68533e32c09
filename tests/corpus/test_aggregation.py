import polars as pl
import pytest

from attento.config.corpus import CorpusConfig
from attento.corpus import tables
from attento.corpus.loading import load_corpus
from attento.corpus.publication import InvertedIndex, is_blocklisted


def get_public_queries(corpus):
    return set(corpus.queries.filter("public")["query"])


def test_tables_keep_their_schemas_even_when_empty(write_file):
    for corpus in (
        load_corpus(),
        load_corpus([write_file("query,title,user,time\nTent,T,a,2024-01-01 10:00\n")]),
    ):
        for name, table in vars(corpus).items():
            assert name == "warnings" or table.schema == getattr(tables, name.upper())


def test_query_is_public_with_two_users_or_a_document_that_contains_it(write_file):
    rows = ["shared,a", "Shared,b", "my secret,a", "my secret,a", "my secret,", "tent red,a", "hot stove,a"]
    documents = write_file("id,title,text\n1,Shelter,The tent is red\n2,Stove,Hot\n", "documents.csv")
    assert get_public_queries(load_corpus([write_file("query,user\n" + "\n".join(rows)), documents])) == {
        "shared",
        "tent red",
    }


def test_click_count_without_users_needs_a_threshold_and_warns(write_file):
    corpus = load_corpus([write_file("query,clicks\nonce,1\ntwice,2\nthrice,3\noften,4\n")])
    assert get_public_queries(corpus) == {"often"}
    assert any("need more evidence" in warning for warning in corpus.warnings)


def test_results_page_does_not_make_its_query_public(write_file):
    corpus = load_corpus(
        [write_file("query,user,url,title\nmy secret,a,/find?q=my+secret,Search results for my secret\n")]
    )
    assert not get_public_queries(corpus)
    assert "secret" not in corpus.documents.write_csv()


def test_blocklisted_query_needs_a_title_or_the_flag(write_file):
    path = write_file(
        "query,clicks,title\nsex movies,9,Sex and Salt\nsex and salt,9,\nsalt torrent,9,\n破解版 游戏,9,\n"
    )
    assert get_public_queries(load_corpus([path])) == {"sex and salt"}
    assert len(get_public_queries(load_corpus([path], config=CorpusConfig(allow_unfit=True)))) == 4


def test_harmless_senses_are_not_blocklisted():
    allowed = [
        "brass nipple",
        "paint stripper",
        "crack filler",
        "essex",
        "same-sex marriage",
        "nude lipstick",
        "进口交易",
    ]
    assert not any(map(is_blocklisted, allowed))


def test_slang_is_blocklisted():
    assert all(
        map(
            is_blocklisted,
            ["new bf films", "funny sexyy clips", "Salt (Full Movie)", "watch salt online free"],
        )
    )


def test_inverted_index_matches_chinese_bigrams():
    index = InvertedIndex(pl.Series(["户外帐篷推荐2024", "睡袋"]))
    assert index.contains_phrase("推荐 帐篷 2024")
    assert not index.contains_phrase("帐篷睡袋")
    assert not index.contains_phrase("")


def test_machine_generated_queries_are_dropped_at_any_click_count(write_file):
    generated = [
        "SpringSale_Tents",
        "20240301_TNT",
        "utm_source=mail",
        "1234567 7654321",
        "B00AB12345 B00CD67890",
    ]
    valid = [
        "1234567",
        "read_csv",
        "tent 2024",
        "1920x1080 2560x1440",
        "filter 204220439",
        "covid-19",
        "1999 2000",
    ]
    corpus = load_corpus(
        [write_file("query,clicks,title\n" + "".join(f"{q},99,Using read_csv\n" for q in generated + valid))]
    )
    assert corpus.queries["query"].to_list() == sorted(valid)


def test_bot_traffic_is_dropped(write_file):
    users = [f"tent,{n},user{n}" for n in range(5)]
    crawler = [f"word {n},{n},crawler" for n in range(300)]
    stuffer = [f"miracle tents,{n},stuffer" for n in range(30)]
    corpus = load_corpus([write_file("\n".join(["query,doc_id,user", *users, *crawler, *stuffer]))])
    assert corpus.queries["query", "users"].rows() == [("tent", 5)]
    assert load_corpus([write_file("\n".join(["query,doc_id,user", *crawler]))]).queries.height == 300


def test_follow_ups_end_at_a_session_boundary_or_gap(write_file):
    rows = [
        "a,,10:00,tent",
        "a,,10:05,pegs",
        "a,,12:00,stove",
        "b,1,10:00,tent",
        "b,1,11:00,pegs",
        "b,2,11:01,mat",
    ]
    path = write_file(
        "user,session,time,query,date\n" + "".join(f"{row},2024-01-01\n" for row in reversed(rows))
    )
    assert load_corpus([path]).follow_ups.rows() == [("tent", "pegs", 2)]


@pytest.mark.parametrize(
    ("title", "url", "expected"),
    [
        ("{} | Acme", "", "{}"),
        ("{} - Acme Outdoors", "", "{}"),
        ("{} - Camping | The Daily Tent", "https://www.dailytent.example/{}", "{}"),
        ("Acme.com: {}", "", "{}"),
        ("{}的价格_户外网", "", "{}的价格"),
        ("{} - PlayStation 3", "https://acme.example/{}", None),
        ("{} - Xbox One", "", None),
        ("Acme: {}", "https://acme.example/{}", None),
    ],
)
def test_site_names_are_stripped_and_editions_are_preserved(write_file, title, url, expected):
    names = ["Ash", "Elm", "Fir", "Oak", "Yew"]
    path = write_file([{"id": name, "title": title.format(name), "url": url.format(name)} for name in names])
    assert load_corpus([path]).documents["title"].to_list() == [(expected or title).format(n) for n in names]


def test_log_rows_match_documents_by_url_or_title_and_sources_stay_separate(write_file):
    files = [
        write_file("id,url,title\n1,https://www.a.example/tent/,Tent\n2,,Stove\n", "documents.csv"),
        write_file("query,url,title\ntent,http://a.example/tent?utm_medium=x,\nstove,,Stove\n"),
        write_file("id,title,published\nn1,Storm hits coast,2024-01-01\n", "news.csv"),
    ]
    corpus = load_corpus(files)
    assert corpus.clicks["query", "doc_id"].rows() == [("stove", "2"), ("tent", "1")]
    assert corpus.documents["doc_id", "source"].rows() == [("1", "1"), ("2", "1"), ("n1", "n1")]


def test_files_with_one_header_are_one_source_but_only_documents_join_their_groups(write_file):
    files = [write_file(f"query,doc_id\nq,{a}\nq,{b}\n", f"{a}.csv") for a, b in ("12", "23", "89")]
    documents = load_corpus(files).documents
    assert "".join(documents["source"]) == "11111"
    assert "".join(documents["file_group"]) == "11188"


def test_exposed_settings_change_the_corpus(write_file):
    rows = ["a,2024-01-01 10:00,tent", "a,2024-01-01 11:00,pegs", "b,2024-01-01 10:00,tent"]
    rows += [f"crawler,2024-01-01,word {n}" for n in range(50)]
    path = write_file("\n".join(["user,time,query", *rows]))
    default = load_corpus([path])
    tuned = load_corpus([path], config=CorpusConfig(session_gap_minutes=60, min_bot_daily_rows=50))
    assert (default.follow_ups.rows(), default.queries.height) == ([], 52)
    assert (tuned.follow_ups.rows(), tuned.queries.height) == ([("tent", "pegs", 1)], 2)
