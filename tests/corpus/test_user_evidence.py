import random

import pytest

from attento.corpus.loading import load_corpus

CASES = [
    ("user", ["a", "b"], True),
    ("user,doc_id,date", [f"a,d{n},2031-01-{n + 10}" for n in range(9)], False),
    ("user,doc_id", ["a,d1", ",d1"], False),
    ("time", ["2031-01-01 10:00:00", "2031-01-01 10:00:01"], False),
    ("time", ["2031-01-01 23:59", "2031-01-02 00:01"], False),
    ("time", ["2031-01-01 09:00", "2031-01-01 18:00"], False),
    ("time", ["2031-01-01 10:00", "2031-01-02 11:00"], True),
    ("time", [f"2031-01-01 1{n}:00" for n in range(5)], True),
    ("time", [f"2031-01-01 10:{n + 10}" for n in range(25)], True),
    ("time,doc_id", [f"2031-01-01 10:0{n},d{n}" for n in range(9)], False),
    ("date", ["2031-01-01", "2031-01-02"], False),
    ("date", ["2031-01-01", "2031-01-03"], True),
    ("user,session,date", [",s1,2031-01-01", ",s2,2031-02-01"], False),
    ("session", ["s1", "s2"], False),
    ("session", ["s1", "s2", "s3"], True),
    ("session,doc_id", [f"s1,d{n}" for n in range(9)], False),
    ("doc_id", ["d1"] * 9, False),
    ("doc_id", ["d1"] * 25, True),
    ("doc_id", [f"d{n}" for n in range(4)], False),
    ("doc_id", [f"d{n}" for n in range(5)], True),
    ("doc_id,clicks", ["d1,2", "d2,2"], False),
    ("doc_id,clicks", ["d1,4"], True),
    ("user,clicks", ["a,20"], False),
    ("data_date,url,clicks,impressions", ["2031-01-01,https://a.example/tent,1,3"], True),
]


def test_evidence_of_several_people(write_file):
    """Each case is a file with its own query."""
    files, expected = [], {}
    for number, (header, rows, is_public) in enumerate(CASES):
        expected[query := f"secret number {number}"] = is_public
        files.append(
            write_file(f"query,{header}\n" + "".join(f"{query},{row}\n" for row in rows), f"{number}.csv")
        )
    assert dict(load_corpus(files).queries["query", "public"].iter_rows()) == expected


def test_no_single_visit_is_published(write_file):
    rng, rows = random.Random(0), []
    for number in range(200):
        start = 1_900_000_000 + rng.randrange(10**7)
        rows += [
            f"secret {number},{start + rng.randrange(1800)},d{rng.randrange(20)}\n"
            for _ in range(rng.randint(1, 15))
        ]
    queries = load_corpus([write_file("query,time,doc_id\n" + "".join(rows))]).queries
    assert (queries.height, queries["public"].sum()) == (200, 0)


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Town news", "Ilse won the race. Mr Varga opened a shop. Asthma is on the rise.", False),
        ("Ilse Varga opens a shop", "Asthma is on the rise.", False),
        ("Ilse Varga opens a bakery. Asthma is on the rise", "", False),
        ("Town news", "Ilse Berg and the mayor Jon Varga will fund research on asthma.", False),
        ("Town news", "It rained. Ilse Varga discusses her asthma today.", True),
        ("Asthma: a talk with the swimmer Ilse Varga", "", True),
    ],
)
def test_document_must_contain_the_query_in_one_passage(write_file, title, text, expected):
    documents = write_file([{"id": "1", "title": title, "text": text}], "documents.jsonl")
    corpus = load_corpus([write_file("query,user\nilse varga asthma,a\n")], documents=[documents])
    assert corpus.queries["public", "has_several_users"].row(0) == (expected, False)


def test_two_sessions_count_as_one_user_of_a_follow_up(write_file):
    rows = [f"s{n},2031-01-01 1{n}:0{minute},{query}\n" for n in (1, 2) for minute, query in enumerate("ab")]
    assert load_corpus([write_file("session,time,query\n" + "".join(rows))]).follow_ups["users"].item() == 1
