from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attento.errors import AttentoError
from attento.ontology.corrections.records import Correction
from attento.ontology.corrections.serialization import parse_corrections, serialize_corrections

NOW = datetime(2026, 1, 1, tzinfo=UTC)


@given(st.text())
def test_any_name_round_trips(name):
    corrections = [Correction("1", NOW.isoformat(), "rename", "a", text=name)]
    assert parse_corrections(serialize_corrections(corrections), "file", NOW) == corrections


@pytest.mark.parametrize(
    "line",
    [
        "<<<<<<< HEAD",
        "[]",
        "{}",
        '{"action": 1}',
        '{"action": "block", "time": "1/2/26"}',
        '{"attento_corrections": 2}',
    ],
)
def test_error_gives_number_of_invalid_line(line):
    with pytest.raises(AttentoError, match="Line 2 of file"):
        parse_corrections(f"\n{line}\n", "file", NOW)
