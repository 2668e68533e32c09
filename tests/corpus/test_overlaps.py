"""Overlapping exports count each click once; shards and distinct logs add up."""

import random
from collections import Counter
from datetime import date

import pytest

from tests.ingestion.input_helpers import count_clicks, open_store

EVENTS, DAILY, DATED = "time,user,query\n", "date,query,clicks\n", "date,query\n"


@pytest.fixture
def count_files(write_file, tmp_path):
    """Add the files in one command, and one by one in reverse order; both must give the same counts."""

    def count_files(header, *bodies):
        texts = (header + "".join(f"2024-01-0{row}\n" for row in body) for body in bodies)
        paths = [write_file(text, f"export{'abcd'[index]}.csv") for index, text in enumerate(texts)]
        together = count_clicks(open_store(tmp_path / "together"), *paths)
        separately = [count_clicks(open_store(tmp_path / "separately"), path) for path in reversed(paths)]
        assert separately[-1] == together
        return together

    return count_files


@pytest.mark.parametrize(
    ("header", "bodies", "expected"),
    [
        pytest.param(
            DAILY,
            (["1,tent,2", "2,tent,5", "2,mat,1"], ["2,mat,1", "2,tent,5", "3,tent,1"]),
            {"tent": 8, "mat": 1},
            id="aggregates, whole boundary day",
        ),
        pytest.param(
            DAILY,
            (["1,tent,2", "2,tent,3"], ["2,tent,5", "2,mat,1", "3,tent,1"]),
            {"tent": 8, "mat": 1},
            id="aggregates, partial last day",
        ),
        pytest.param(
            DAILY,
            (["1,tent,2", "2,tent,5", "2,mat,4"], ["2,tent,3", "3,tent,1"]),
            {"tent": 8, "mat": 4},
            id="aggregates, partial first day",
        ),
        pytest.param(
            DAILY,
            (["1,tent,2", "2,tent,3"], ["2,tent,3", "3,tent,4"], ["2,tent,3", "3,tent,6", "4,tent,1"]),
            {"tent": 12},
            id="aggregates, three exports",
        ),
        pytest.param(
            DAILY,
            (["1,tent,2", "2,tent,3"], ["2,mat,5", "3,tent,1"]),
            {"tent": 6, "mat": 5},
            id="aggregates, shards",
        ),
        pytest.param(
            DAILY,
            (["1,tent,2", "2,tent,3"], ["1,tent,7", "2,tent,9"]),
            {"tent": 21},
            id="aggregates, two sites",
        ),
        pytest.param(
            EVENTS,
            (
                ["1 09:00,ann,tent", "2 09:00,bob,mat", "2 09:00,bob,mat"],
                ["2 09:00,bob,mat", "2 09:00,bob,mat", "2 20:00,cy,mat", "3 09:00,cy,tent"],
            ),
            {"tent": 2, "mat": 3},
            id="events, partial day with a double click",
        ),
        pytest.param(
            EVENTS,
            (
                ["2 08:00,ann,tent", "2 09:00,bob,mat", "2 10:00,cy,mat"],
                ["2 09:00,bob,mat", "2 10:00,cy,mat", "2 11:00,di,tent"],
            ),
            {"tent": 2, "mat": 2},
            id="events, both days partial",
        ),
        pytest.param(
            EVENTS,
            (["2 08:00,ann,tent", "2 09:00,bob,mat"], ["2 09:00,bob,mat", "2 11:00,di,tent"]),
            {"tent": 2, "mat": 2},
            id="events, shards cut within a double click",
        ),
        pytest.param(
            EVENTS,
            (["1 08:00,ann,tent", "2 09:00,bob,mat"], ["2 09:00,cy,mat", "3 11:00,di,tent"]),
            {"tent": 2, "mat": 2},
            id="events, different users",
        ),
        pytest.param(
            DATED,
            (["1,tent", *["2,mat"] * 5], [*["2,mat"] * 5, "2,tent", "3,tent"]),
            {"tent": 3, "mat": 5},
            id="events with only a date",
        ),
    ],
)
def test_each_click_counts_once(count_files, header, bodies, expected):
    assert count_files(header, *bodies) == expected


def test_forgetting_the_first_days_keeps_the_overlap(write_file, tmp_path):
    store = open_store(tmp_path / "workspace")
    first = write_file(f"{DAILY}2024-01-01,tent,2\n2024-01-02,tent,3\n", "first.csv")
    assert count_clicks(store, first, write_file(f"{DAILY}2024-01-02,tent,5\n")) == {"tent": 7}
    assert count_clicks(store, forget_before=date(2024, 1, 2)) == {"tent": 5}


def generate_rows(generator, header):
    rows = []
    for second in sorted(generator.sample(range(4 * 86_400), 600)):
        day, query = 1 + second // 86_400, f"tent {int(generator.paretovariate(1)) % 12}"
        time = f"{second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}"
        row = f"{day} {time},u{generator.randrange(200)},{query}" if header == EVENTS else f"{day},{query}"
        rows += [row] * generator.choice([1, 1, 1, 2])
    return rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("header", [EVENTS, DATED])
@pytest.mark.parametrize("layout", ["random shards", "consecutive shards", "boundary day"])
def test_any_layout_of_a_log_gives_its_counts(count_files, layout, header, seed):
    generator = random.Random(seed)
    rows = generate_rows(generator, header)
    cut = generator.randrange(250, 500)
    if layout == "random shards":
        shuffled = generator.sample(rows, len(rows))
        bodies = shuffled[:cut], shuffled[cut:]
    elif layout == "consecutive shards":
        bodies = rows[:cut], rows[cut:]
    else:
        bodies = rows[:cut], [row for row in rows if row[0] >= rows[cut - 1][0]]
    assert count_files(header, *bodies) == Counter(row.rpartition(",")[2] for row in rows)
