from datetime import date

import polars as pl
import pytest

from attento.ingestion.cleaning.dates import parse_times
from attento.ingestion.cleaning.numbers import parse_counts
from attento.ingestion.cleaning.pii import PII_PREFILTER, has_pii
from attento.ingestion.cleaning.text import clean_text
from attento.ingestion.cleaning.urls import clean_urls, extract_slug_title
from attento.ingestion.options import DateOrder

EXPECTED_TIME_MS = (14 * 60 + 30) * 60_000


def test_parse_times_accepts_common_formats():
    timestamps = (
        "2024-01-31T14:30:00Z|2024-01-31 14:30|2024-02-01T00:00:00+09:30|2024-01-31 14:30:00.000000 UTC"
        "|1/31/2024 2:30 PM|31/Jan/2024:09:30:00 -0500|Wed, 31 Jan 2024 14:30:00 GMT|2024年1月31日 14:30"
        "|1706711400|1706711400000|45322.6041666667"
    )
    for text in timestamps.split("|"):
        parsed = parse_times(pl.Series([text]), lambda: DateOrder.MONTH_FIRST)
        assert parsed.row(0) == (date(2024, 1, 31), EXPECTED_TIME_MS, False), text
    days = pl.Series(["20240131", "January 31st, 2024", "45322", "2024/1/31", "31-Jan-24"])
    assert set(parse_times(days, pytest.fail).rows()) == {(date(2024, 1, 31), None, False)}
    assert parse_times(pl.Series(["2024-02-30", "soon", "2024-01-01 99:99", "7"]), pytest.fail)[
        "is_invalid"
    ].all()


def test_parse_counts_accepts_spreadsheet_notation():
    cells = ["1,234", "1.234", "1 234", "12.0", "１２", "1e3", "--", "TRUE", "1.5", "-1", "inf"]
    expected = [1234, 1234, 1234, 12, 12, 1000, 0, 1, None, None, None]
    assert parse_counts(pl.Series(cells)).to_list() == expected
    assert parse_counts(pl.Series(["1.000", "12.000"])).to_list() == [1, 12]


def test_clean_text_removes_markup():
    cells = ["Salt &amp;amp; <b>Pepper</b>", "R&D&notes", "a < b > c", "It’s\u00a0 here\0", "List<T>", " "]
    assert clean_text(pl.Series(cells)).to_list() == [
        "Salt & Pepper",
        "R&D&notes",
        "a < b > c",
        "It's here",
        "List<T>",
        None,
    ]


def test_clean_urls_removes_tracking_parameters_and_pii():
    urls = {
        "HTTPS://ann:pw@Shop.example/A?utm_source=x&id=4155552671&gclid=1#top": "https://shop.example/A?id=4155552671",
        "/a;jsessionid=9?to=ann%40mail.example&q=my+secret&n=415-555-2671&v=2": "/a?v=2",
        "a.example/u/ann@mail.example/x": "a.example/u/-/x",
        "a.example/search/my-secret": "a.example/search",
        "a.example/#/tents?token=1": "a.example/#/tents",
    }
    assert clean_urls(pl.Series(list(urls))).to_list() == list(urls.values())


def test_extract_slug_title():
    assert extract_slug_title("https://a.example/p/Blue-Tent-2-Person/1234567?x=1") == "Blue Tent 2 Person"
    assert extract_slug_title("https://a.example/wiki/%E5%B8%90%E7%AF%B7") == "帐篷"
    assert extract_slug_title("https://a.example/news/1234567.html") is None
    assert extract_slug_title("https://a.example/") is None


PII_QUERIES = (
    "order for ann.lee@mail.example|ann at mail dot com|(415) 555-2671|ann lee 415.555.2671|4155552671"
    "|+44 20 7946 0958"
    "|07700 900123|020 7946 0958|call me 555-2671|4111 1111 1111 1111|card 4111111111111111|3782 822463 10005"
    "|078-05-1120|我的手机13812345678|138 1234 5678 张三"
    "|010-12345678|11010519491231002X|GB82 WEST 1234 5698 7654 32"
)
PRODUCT_QUERIES = (
    "9780306406157|978-0-306-40615-7|0306406152|4006381333931|036000291452|6901234567892"
    "|filter 204220439|part 4155552671"
    "|1920 x 1080|12 x 24 x 1000|rtx 4090|wd40efrx-68n32n0|2x4 @ 16 in. centres"
    "|1999-2004 2005|iphone 15 128gb|8 1/2 x 11"
    "|call of duty 2011|tea at home"
)


@pytest.mark.parametrize("query", PII_QUERIES.split("|"))
def test_pii_is_detected(query):
    assert has_pii(query)
    assert pl.Series([query]).str.contains(PII_PREFILTER).item()


@pytest.mark.parametrize("query", PRODUCT_QUERIES.split("|"))
def test_product_numbers_are_not_pii(query):
    assert not has_pii(query)


def test_number_in_clicked_title_is_not_pii():
    assert not has_pii("pump 4155552671", "drain pump 4155552671")
