import pytest

from attento.corpus.loading import load_corpus

SITE = "https://a.example"
SECRET = "ilse varga divorce"
ORDINARY_ROW = {"user": "z", "query": "stove", "url": f"{SITE}/p/ember-stove", "title": "Ember Stove"}


def load_pages(write_file, *pages, query=SECRET, user=None):
    """Each page is a path, a title and optionally a query, and by default has its own user."""
    rows = [
        {"user": user or f"u{number}", "query": (*own_query, query)[0], "url": SITE + path, "title": title}
        for number, (path, title, *own_query) in enumerate(pages)
    ]
    return load_corpus([write_file([*rows, ORDINARY_ROW], "log.jsonl")])


def isolate_pages(pages):
    """Extend the host of `SITE`, so that each page is on its own site."""
    return [(f".h{number:02}.example{path}", *cells) for number, (path, *cells) in enumerate(pages)]


def list_paths(corpus):
    return [url.removeprefix(SITE) for url in corpus.documents["url"] if url != ORDINARY_ROW["url"]]


ECHO_PAGES = [
    ("/list.html?_kw=ilse+varga+divorce", "Ilse Varga Divorce at Acme"),
    ("/list?text=ilse%20varga%20divorce&page=2", "Ilse Varga Div..."),
    ("/list?text=ilse-varga-divorce", None),
    ("/list?key=ilse-varga-divorce", "Acme"),
    ("/list?q=ilse+varga+divorce", "Ilse Varga Divorce"),
    ("/p/tent?back=%2Flist%3Fx%3Dilse%2Bvarga%2Bdivorce", "Tent"),
    ("/list?filter=name:ilse-varga-divorce", "Product list"),
    ("/s/ilse-varga-divorce", "Ilse Varga Divorce"),
    ("/#/find/ilse-varga-divorce", None),
    ("/q-ilse-varga-divorce-jobs.html", None),
    ("/l/ilse+varga+divorce", None),
    ("/l/ilse-varga-divorce", "Search results for ilse varga divorce"),
    ("/l/81", "ilse varga divorce | Acme"),
    ("/l/81", "Acme.com : ilse varga divorce"),
    ("/l/81", "Ilse Varga Divorce for sale | Acme"),
    ("/l/81", "Buy Ilse Varga Divorce online"),
    ("/l/81", 'Nothing for "Ilse Varga Divorce"'),
    ("/l/81", "Suche: Ilse Varga Divorce"),
    ("/l/81", "ilse varga divorce_站内搜索"),
]


def test_page_that_echoes_one_persons_query_is_not_published(write_file):
    ordinary_pages = [(f"/p/{number}", f"Tent {number}", "tent") for number in range(9)]
    corpus = load_pages(write_file, *isolate_pages(ECHO_PAGES), *ordinary_pages, user="one")
    assert [row for row in corpus.documents.rows() if "varga" in repr(row).lower()] == []
    assert dict(corpus.queries["query", "public"].iter_rows()) == {SECRET: False, "stove": True, "tent": True}


def test_title_template_is_learned_from_several_queries(write_file):
    names = ["Ilse Varga", "Jon Berg", "Ada Quill"]
    corpus = load_pages(write_file, *((f"/l/{n}", f"Top picks for {q}", q) for n, q in enumerate(names)))
    assert list_paths(corpus) == []


def test_one_url_with_a_title_per_query_is_not_published(write_file):
    corpus = load_pages(write_file, *(("/l", f"{q} | Acme", q) for q in ("Ilse Varga", "Jon Berg")))
    assert list_paths(corpus) == []


def test_echo_is_found_through_the_query_id_of_an_event(write_file):
    searches = write_file([{"query_id": "1", "user_query": SECRET, "client_id": "a"}], "queries.jsonl")
    page = {"object": {"object_id": "x1", "name": f"{SECRET} for sale"}}
    events = write_file([{"query_id": "1", "action_name": "click", "event_attributes": page}], "events.jsonl")
    corpus = load_corpus([searches, events])
    assert (corpus.documents.height, corpus.queries["query", "public"].rows()) == (0, [(SECRET, False)])


PERSONAL_PAGES = [
    ("/reset/9f8e7d6c5b4a3928", "Choose a new password"),
    ("/password-reset/XkQpLmZrTbWn", None),
    ("/verify-email/0b9c2f1e-77aa-4c1d-9e55-3f2a8d6b1c40", "Acme"),
    ("/d/a81Kf0Zq93LmXw72Bv5T", None),
    ("/orders/58213", "Thank you"),
    ("/my-account/addresses", "Ilse Varga"),
    ("/o/1", "Order for Ilse Varga 9 Fir St 212-555-0188"),
    ("/o/1", "Invoice #20931"),
    ("/o/1", "Mary Varga, 9 Fir Street"),
    ("/o/1", "Ilse Varga 212-555-0188"),
    ("/o/1", "Welcome back, Ilse"),
    ("/o/1", "Hello, Tendai Mukwena | Acme"),
    ("/o/1", "Tendai Mukwena, 9 Fir Street"),
    ("/o/1", "Ilse's wish list"),
]


def test_personal_page_is_not_published(write_file):
    corpus = load_pages(write_file, *isolate_pages(PERSONAL_PAGES), query="help")
    assert list_paths(corpus) == []
    assert corpus.clicks["query"].to_list() == ["stove"]


def test_returning_to_a_personal_page_does_not_publish_it(write_file):
    rows = "".join(f"2031-01-{day} 10:00,my order,{SITE}/orders/58213\n" for day in range(10, 20))
    assert load_corpus([write_file("time,query,url\n" + rows)]).documents.is_empty()


ORDINARY_PAGES = [
    ("/p/ridge-hiking-boots", "Ridge Hiking Boots", "ridge hiking boots"),
    ("/p/ridge-hiking-boots", "Ridge Hiking Boots", "Ridge Hiking Boots"),
    ("/best-boots", "The best hiking boots of 2031", "hiking boots"),
    ("/wiki/Search_engine", "Search engine", "search engine"),
    ("/docs/Annual%20Report.pdf", "Annual Report", "annual report"),
    ("/index.php?title=Tent", "Tent", "tent"),
    ("/browse?key=ABC-1", "ABC-1 Crash on start", "abc-1"),
    ("/help/password/reset", "How to reset a password", "password"),
    ("/films/7", "21 Jump Street", "jump street"),
    ("/p/8", "Hello Kitty Lamp", "lamp"),
    ("/p/9", "Hi Vis Vest", "vest"),
    ("/view?path=gear/ridge-hiking-boots", "Ridge Hiking Boots", "hiking boots"),
    ("/n/0b9c2f1e-77aa-4c1d-9e55-3f2a8d6b1c40", "Storm hits coast", "storm"),
]


def test_ordinary_page_is_published_after_one_click(write_file):
    pages = isolate_pages(ORDINARY_PAGES)
    corpus = load_pages(write_file, *pages)
    titles = dict(zip(list_paths(corpus), corpus.documents["title"], strict=False))
    assert titles == {path: title for path, title, _ in pages}
    assert corpus.queries["public"].all()


def test_page_with_two_users_or_in_a_documents_table_is_published(write_file):
    page = "/contact", "Call us at 212-555-0188"
    assert list_paths(load_pages(write_file, page, page, query="help")) == ["/contact"]
    documents = write_file([{"id": "7", "title": page[1]}], "documents.jsonl")
    corpus = load_corpus([write_file(f"query,doc_id,title\nhelp,7,{page[1]}\n")], documents=[documents])
    assert (corpus.documents["title"].item(), corpus.clicks["doc_id"].item()) == (page[1], "7")


def test_unknown_search_parameter_is_removed_from_an_ordinary_page(write_file):
    queries = ["hiking boots", SECRET]
    pages = [(f"/p/ridge-hiking-boots?hl={q.replace(' ', '+')}", "Ridge Hiking Boots", q) for q in queries]
    corpus = load_pages(write_file, *pages)
    assert list_paths(corpus) == ["/p/ridge-hiking-boots"]
    assert corpus.clicks.height == 3


@pytest.mark.parametrize("has_titles", [True, False])
def test_pages_that_differ_in_a_parameter_stay_apart(write_file, has_titles):
    paths = [f"/view?{name}={value}" for name in ("key", "ref", "sid", "source", "track") for value in "12"]
    pages = [(path, f"Page {number}" if has_titles else None) for number, path in enumerate(paths)]
    assert list_paths(load_pages(write_file, *pages)) == paths


def test_referral_parameter_is_removed_if_the_title_does_not_depend_on_it(write_file):
    pages = [("/tent?ref=kx7", "Tent"), ("/tent?ref=spring", "Tent"), ("/p/blue-mat?src=kx7", "Blue Mat")]
    assert list_paths(load_pages(write_file, *pages)) == ["/p/blue-mat", "/tent"]


def test_random_keys_are_hidden_and_separate_only_pages_with_different_titles(write_file):
    keys = [f"{number}b9c2f1e-77aa-4c1d-9e55-3f2a8d6b1c40" for number in range(4)]
    pages = zip(
        ["item", "item", "news", "news"], keys, ["Tarp Peg", "Tarp Pole", "News", "News"], strict=True
    )
    corpus = load_pages(write_file, *((f"/{path}?key={key}", title) for path, key, title in pages))
    assert sorted(corpus.documents["title"]) == ["Ember Stove", "News", "Tarp Peg", "Tarp Pole"]
    assert "77aa" not in repr(corpus.documents.rows())
