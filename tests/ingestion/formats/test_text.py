import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.corpus.loading import load_corpus
from attento.errors import AttentoError
from attento.ingestion.formats import table, text


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text("a\n", max_size=60), st.integers(1, 40), st.integers(1, 5))
def test_blocks_are_bounded_in_lines_and_lose_nothing(write_file, monkeypatch, content, size, max_lines):
    monkeypatch.setattr(text, "BLOCK_BYTES", size)
    monkeypatch.setattr(text, "MAX_BLOCK_LINES", max_lines)
    blocks = list(text.read_text_blocks(write_file(content + "\n"), "utf-8"))
    assert "\n".join(blocks) == content
    assert max(block.count("\n") for block in blocks) < max_lines


@pytest.mark.parametrize(
    ("start", "end", "line"),
    [
        ("", "query\nlamp\n", 2),
        ("query,clicks\n", "lamp,1\n", 2),
        ('{"index": {}}\n', '{"query": "lamp"}\n', 2),
        ("<result>", "<row><query>lamp</query></row></result>", 1),
    ],
)
def test_line_numbers_count_a_long_run_of_blank_lines(read_columns, start, end, line):
    content = gzip.compress((start + "\n" * 1_500_000 + end).encode())
    assert read_columns(content, "#line", "query") == [(1_500_000 + line, "lamp")]


def test_a_tree_is_rejected_at_its_row_limit(write_file, monkeypatch):
    monkeypatch.setattr(table, "MAX_TREE_ROWS", 3)
    with pytest.raises(AttentoError, match="has over 3 rows"):
        load_corpus(categories=[write_file("A\nB\nC\nD\n")])
