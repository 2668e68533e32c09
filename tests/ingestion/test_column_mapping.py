import re
import shlex

import pytest

from attento.api.inputs import check_sources
from attento.ingestion.options import ReadOptions
from attento.ingestion.source_files import SourceFiles


def check_file(path, *overrides, is_documents=False):
    files = {"documents" if is_documents else "files": [path]}
    return check_sources(SourceFiles(**files, options=ReadOptions(overrides)), None, 5)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("query,page\nrake,/tools/rake\n", {"query": "query", "url": "page"}),
        ("query,*,^x.*$,clicks\nrake,a,b,3\n", {"query": "query", "clicks": "clicks"}),
        ("query,page,rank\nrake,2,5\n", {"query": "query"}),
        ("keyword,search_term\nrake,oak rake\n", {"query": "search_term"}),
        ("query,search_term\nrake,Rake\n", {"query": "query"}),
        ('query,q\n"{""match"": 1}",rake\n', {"query": "q"}),
        ("queries,term,clicks\n12,rake,3\n", {"query": "term", "clicks": "clicks"}),
        ("query,click,count\nrake,R1,3\n", {"query": "query", "clicks": "count"}),
        ("query,user_id,visitor_id\nrake,7,a\nhose,,b\n", {"query": "query", "user": "visitor_id"}),
        ("query,user,basket\nrake,a,3\n", {"query": "query", "user": "user"}),
        ("date,query,time\n2026-05-01,rake,48\n", {"query": "query", "day": "date"}),
        ("date,query,time\n2026-05-01,rake,45000\n", {"query": "query", "day": "date"}),
        ("date,query,time\n2026-05-01,rake,0.2 s\n", {"query": "query", "day": "date"}),
        ("date,query,time\n2026-05-01,rake,09:30\n", {"query": "query", "time": "time", "day": "date"}),
        ("day,query,time\nFriday,rake,2026-05-01 09:30\n", {"query": "query", "time": "time"}),
        ("title,published,date\nRake,true,2026-05-01\n", {"title": "title", "published": "date"}),
        ("title,category,section\nRake,17,Garden\n", {"title": "title", "category": "section"}),
    ],
)
def test_values_decide_between_headers(write_file, content, expected):
    result = check_file(write_file(content))
    assert result.errors == ()
    assert (result.reports[0].columns, result.reports[0].is_aggregated) == (expected, False)


@pytest.mark.parametrize(
    ("content", "is_documents", "options"),
    [
        ("query,search_term\nrake,oak rake\n", False, ["query=query", "query=search_term"]),
        (
            "Otsingusõna,Keyword\noak rake,rake\nbuy rake,rake\nKokku: konto,\n",
            False,
            ["query=Keyword", "query=Otsingusõna"],
        ),
        ("query,Times used\nrake,40\nhose,3\n", False, ["clicks=Times used", "clicks=none"]),
        ("query,user,link_clicks\nrake,a,0\nhose,b,1\n", False, ["clicks=link_clicks", "clicks=none"]),
        ("query,time\nrake,48\n", False, ["time=none"]),
        ("query,date\nrake,spring\n", False, ["day=none"]),
        ("query,clicks\nrake,many\n", False, ["clicks=none"]),
        ("query,Ziel\nrake,https://garden.example/rake\n", False, ["url=Ziel", "url=none"]),
        ("url,Otsikko\n/a,Oak rake\n", True, ["title=Otsikko", "title=none"]),
        ("id,title,article_body\n1,Rake,It is wide.\n", True, ["text=article_body", "text=none"]),
    ],
)
def test_ambiguity_names_the_options_that_resolve_it(write_file, content, is_documents, options):
    path = write_file(content)
    (error,) = check_file(path, is_documents=is_documents).errors
    assert [
        shlex.split(match)[0] for match in re.findall(r"--column (\w+=(?:'.*?'|[\w]+))", error)
    ] == options
    for option in options:
        role, _, column = option.partition("=")
        result = check_file(path, option, is_documents=is_documents)
        assert result.errors == ()
        assert result.reports[0].columns.get(role, "none") == column


@pytest.mark.parametrize(
    ("content", "is_documents", "message"),
    [
        ("Keyword,Match type,Campaign,Clicks\nrake,Broad,May,3\n", False, "a bid keyword is not a query"),
        ([{"query": '{"match": "rake"}'}], False, "not search text, in its column query"),
        ([{"action_name": "click", "query_id": "1", "object_id": "R1"}], False, "add the file of searches"),
        ("data_date,query,clicks\n2026-05-01,,3\n", False, "no row to keep"),
        ("id,price\n1,5\n", True, "--column title=HEADER"),
        (
            "Maa,Napsautukset,Näytöt,CTR,Sijainti\nSuomi,4,90,4%,3.5\nViro,1,9,9%,2\n",
            False,
            "--column query=",
        ),
    ],
)
def test_file_without_usable_text_is_rejected(write_file, content, is_documents, message):
    assert message in check_file(write_file(content), is_documents=is_documents).errors[0]


def test_documented_role_names_are_valid_overrides(write_file):
    path = write_file("query,Tag,Art\nrake,2026-05-01,click\nhose,2026-05-01,impression\n")
    (preview,) = check_file(path, "date=Tag", "event_type=Art").previews
    assert [(row["query"], row["date"]) for row in preview] == [("rake", "2026-05-01")]


def test_category_list_ends_where_its_root_repeats(write_file):
    path = write_file('title,category\nA,"Garden > Rakes, Garden > Tools"\nB,"Seeds, Bulbs > Herbs, Dried"\n')
    categories = [row["category"] for row in check_file(path).previews[0]]
    assert categories == ["Garden > Rakes", "Seeds, Bulbs > Herbs, Dried"]
