import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.nlp.name_matching import NameMatcher, matches_capitalization


def find_names(names, text):
    return [
        (text[start:end], names[indices[0]]) for start, end, indices in NameMatcher(names).find_longest(text)
    ]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["York", "New York", "New York Times"], "The New York Times left York", ["New York Times", "York"]),
        (["Ham"], "Hamburg and Durham hams", []),
        (["spider man"], "  «Spider-Man» returns", ["Spider-Man"]),
        (["Sao Paulo"], "İİ ß São Paulo", ["São Paulo"]),
        (["Okoro"], "Okoro’s plan", ["Okoro"]),
        (["macs", "Mac"], "at Mac's", ["Mac's"]),
        (["C", "C++"], "C++ or C", ["C++", "C"]),
        (["Web 2"], "Web 2.0", []),
        (["Paris Hilton", "Paris"], "In Paris, Hilton opened", ["Paris"]),
        (["Paris, Texas"], "Paris, Texas or paris texas", ["Paris, Texas", "paris texas"]),
        (["中国", "iPhone 9"], "发展中国家在中国买ＩＰＨＯＮＥ 9手机", ["中国", "ＩＰＨＯＮＥ 9"]),
        (["", "!!"], "!! nothing", []),
        ([], "nothing", []),
    ],
)
def test_finds_the_longest_whole_names(names, text, expected):
    assert [surface_form for surface_form, _ in find_names(names, text)] == expected


def test_find_all_groups_homonyms_and_returns_overlaps():
    matcher = NameMatcher(["Red Sea", "sea", "RED-SEA"])
    assert matcher.find_all("red sea") == [(0, 7, (0, 2)), (4, 7, (1,))]


def test_capitalization_distinguishes_a_name_from_a_word():
    assert matches_capitalization("Apple", "APPLE")
    assert not matches_capitalization("Apple", "apple")
    assert not matches_capitalization("US", "Us")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(), st.text())
def test_offsets_point_into_the_original_text(before, after):
    text = f"{before} ; Zürich Opera ; {after}"
    start = len(before) + 3
    assert (start, start + 12, (0,)) in NameMatcher(["zurich opera"]).find_longest(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab1 .'`+#_-s", max_size=14))
def test_the_ascii_fast_path_equals_the_general_path(text):
    matcher = NameMatcher(["a", "ab", "a b", "1", "1.1", "a+", "a'b"])
    assert matcher.find_all(text) == matcher.find_all(f"{text} é")
