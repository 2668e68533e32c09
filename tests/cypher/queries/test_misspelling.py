import pytest
from hypothesis import given
from hypothesis import strategies as st

from attento.cypher.queries.misspelling import count_typos


@pytest.mark.parametrize(
    ("requested", "stored"),
    [("cordles drills", "cordless drills"), ("refridgerators", "refrigerators"), ("bat man", "batman")],
)
def test_typos_match(requested, stored):
    assert count_typos(requested, stored, plurals=False) is not None


@pytest.mark.parametrize(
    ("requested", "stored"),
    [
        ("car food", "cat food"),
        ("planer", "planet"),
        ("aliens", "alien"),
        ("rocky iii", "rocky ii"),
        ("1 2 inch pipe", "12 inch pipe"),
        ("model x200b", "model x200c"),
        ("outdoor rugs", "indoor rugs"),
    ],
)
def test_different_names(requested, stored):
    assert count_typos(requested, stored, plurals=False) is None


@given(st.integers(0, 999), st.integers(0, 999), st.sampled_from(["halo {}", "ps{} games", "{} inch"]))
def test_never_across_a_number(one, other, name):
    assert (count_typos(name.format(one), name.format(other), plurals=True) is None) == (one != other)
