"""`attento mine`, `train` and `eval`, which read the same file format."""

import json
from itertools import product

import pytest
from typer.testing import CliRunner

from attento.cli.app import app
from attento.errors import AttentoError

COLORS = ("red", "blue", "green", "black", "white", "grey")
PRODUCTS = ("kites", "mugs", "lamps", "tents", "chairs", "socks")


@pytest.fixture
def run_cli(tmp_path):
    def run_cli(*arguments, rows=None):
        lines = "".join(json.dumps(row) + "\n" for row in rows or ())
        arguments = [*map(str, arguments), "--workspace", str(tmp_path / "workspace")]
        return CliRunner().invoke(app, arguments, input=lines, catch_exceptions=False).stdout

    return run_cli


def make_row(color, noun):
    return {"queries": [f"best {color} {noun}"], "titles": [f"Our {color} {noun} for all the year"]}


def test_mine_prints_one_line_per_cluster_and_creates_no_workspace(run_cli, tmp_path):
    rows = [make_row("red", "kites"), {"queries": [], "titles": []}]
    assert [
        json.loads(line)["phrase"] for line in run_cli("mine", "concepts", "-", rows=rows).splitlines()
    ] == ["red kites", ""]
    event = json.loads(run_cli("mine", "events", "-", rows=[{"titles": ["Police arrested two men in Oslo"]}]))
    assert list(event) == ["phrase", "confidence", "triggers", "entities", "locations"]
    assert event["triggers"] == ["arrested"]
    assert not (tmp_path / "workspace").exists()


def test_a_trained_model_overrides_the_shipped_one_and_is_reproducible(run_cli, tmp_path):
    # These labels take a word from the title and drop the color, as the shipped model never would.
    rows = [make_row(*pair) | {"phrase": f"{pair[1]} for all"} for pair in product(COLORS, PRODUCTS)]
    assert "Trained concepts-en on 36 clusters" in run_cli("train", "concepts", "-", "--epochs=25", rows=rows)
    assert (
        json.loads(run_cli("mine", "concepts", "-", rows=[make_row("pink", "hats")]))["phrase"]
        == "hats for all"
    )
    assert json.loads(run_cli("eval", "concepts", "-", rows=rows))["concepts"]["exact_match"] == 1
    assert (
        json.loads(run_cli("eval", "concepts", "-", "--shipped", rows=rows))["concepts"]["exact_match"] == 0
    )

    path = tmp_path / "workspace/models/concepts-en.safetensors"
    original_bytes = path.read_bytes()
    assert b"kites" not in original_bytes
    assert "attento train concepts" in path.with_suffix(".md").read_text()
    run_cli("train", "concepts", "-", "--epochs=25", rows=rows)
    assert path.read_bytes() == original_bytes

    path.write_bytes(original_bytes[:100])
    with pytest.raises(AttentoError, match="is corrupt"):
        run_cli("mine", "concepts", "-", rows=rows)


def test_events_and_their_elements_are_trained_together(run_cli):
    rows = [
        {
            "titles": [f"Report: {color} {noun} vanish in Oslo today"],
            "phrase": f"{color} {noun} vanish",
            "triggers": ["vanish"],
            "entities": [noun],
            "locations": ["Oslo"],
        }
        for color, noun in product(COLORS, PRODUCTS)
    ]
    run_cli("train", "events", "-", "--epochs=20", "--no-dependency-edges", rows=rows)
    scores = json.loads(run_cli("eval", "events", "-", rows=rows))
    assert scores["events"]["f1"] == scores["elements"]["f1"] == 1


def test_an_unlabeled_log_gets_weak_labels(run_cli, tmp_path):
    lines = [
        f"best {color} {noun},Our {color} {noun} for all the year,3"
        for color, noun in product(COLORS, PRODUCTS)
    ]
    (tmp_path / "log.csv").write_text("\n".join(["query,title,clicks", *lines]))
    assert "Trained concepts-en" in run_cli("train", "concepts", tmp_path / "log.csv", "--epochs=20")
    assert (
        json.loads(run_cli("mine", "concepts", "-", rows=[make_row("pink", "hats")]))["phrase"] == "pink hats"
    )


def test_too_few_labels_are_rejected(run_cli):
    with pytest.raises(AttentoError, match="needs 20 clusters"):
        run_cli("train", "concepts", "-", rows=[make_row("red", "kites") | {"phrase": "red kites"}])
    with pytest.raises(AttentoError, match="No cluster has a label"):
        run_cli("eval", "concepts", "-", rows=[make_row("red", "kites")])
