"""Search Console: shards add up, a revision replaces its days, and two tables count each click once."""

import pytest

from tests.ingestion.input_helpers import count_clicks, open_store


@pytest.fixture
def store(tmp_path):
    return open_store(tmp_path / "workspace")


@pytest.fixture
def write_table(write_file):
    """Each row is `DAY QUERY COUNTRY CLICKS`."""

    def write_table(name, *rows, site="shop.example", has_urls=True):
        url_header, url = ("url,", f"https://{site}/camping,") if has_urls else ("", "")
        lines = [f"data_date,site_url,{url_header}query,country,impressions,clicks"]
        for day, query, country, clicks in map(str.split, rows):
            lines.append(f"2024-01-0{day},sc-domain:{site},{url}{query},{country},{int(clicks) + 9},{clicks}")
        return write_file("\n".join(lines) + "\n", name)

    return write_table


def test_shards_add_up_in_one_command_and_in_several(store, write_table):
    first = write_table("a.csv", "1 tent usa 2"), write_table("b.csv", "1 tent gbr 2")
    assert count_clicks(store, *first) == {"tent": 4}
    assert count_clicks(store, write_table("c.csv", "1 tent fra 3", "1 mat usa 1")) == {"tent": 7, "mat": 1}


def test_numbered_shards_add_up_despite_repeated_keys(store, write_table):
    count_clicks(store, write_table("url-000000000000.csv", "1 tent usa 2"))
    assert count_clicks(store, write_table("url-000000000001.csv", "1 tent usa 3")) == {"tent": 5}


@pytest.mark.parametrize(
    ("revision", "expected"),
    [
        (["2 tent usa 6", "2 mat usa 0"], {"tent": 7}),
        (["2 tent usa 4"], {"tent": 5}),
        (["2 tent usa 0", "2 mat usa 0"], {"tent": 1}),
        (["2 tent usa 0", "2 lamp usa 2"], {"tent": 1, "lamp": 2}),
    ],
)
def test_revision_replaces_the_whole_day_until_it_is_removed(store, write_table, revision, expected):
    count_clicks(
        store, write_table("a.csv", "1 tent usa 1", "2 tent usa 5"), write_table("b.csv", "2 mat usa 3")
    )
    assert count_clicks(store, write_table("revised.csv", *revision)) == expected
    store.stage_removal(["revised.csv"]).commit()
    assert count_clicks(store) == {"tent": 6, "mat": 3}


def test_revision_keeps_its_unchanged_shard(store, write_table):
    unchanged = write_table("url-000000000000.csv", "1 tent usa 2")
    count_clicks(store, unchanged, write_table("url-000000000001.csv", "1 mat usa 3", "1 lamp usa 1"))
    revised = write_table("url-000000000001.csv", "1 mat usa 4")
    assert count_clicks(store, unchanged, revised) == count_clicks(store, unchanged, revised)
    assert count_clicks(store) == {"tent": 2, "mat": 4}


def test_boundary_day_counts_once_in_one_command(store, write_table):
    later = write_table("a.csv", "2 tent usa 5", "3 tent usa 1")
    assert count_clicks(store, later, write_table("b.csv", "1 tent usa 2", "2 tent usa 3")) == {"tent": 8}


def test_revision_leaves_other_properties_unchanged(store, write_table):
    count_clicks(store, write_table("a.csv", "1 tent usa 2"))
    count_clicks(store, write_table("b.csv", "1 tent usa 10", site="blog.example"))
    assert count_clicks(store, write_table("c.csv", "1 tent usa 3")) == {"tent": 13}


@pytest.mark.parametrize("order", [1, -1])
def test_site_and_url_tables_count_each_click_once(store, write_table, order):
    site_table = write_table(
        "site.csv", "1 tent usa 4", "1 tent gbr 1", "2 tent usa 1", "1 mat usa 2", has_urls=False
    )
    first, second = [site_table, write_table("url.csv", "1 tent usa 4", "1 tent gbr 1")][::order]
    count_clicks(store, first)
    assert count_clicks(store, second) == {"tent": 6, "mat": 2}
