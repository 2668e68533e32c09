from typer.testing import CliRunner

from attento.cli.app import app
from attento.cypher.publisher import publish_ontology
from tests.cypher.sample_graphs import get_node, get_parents, make_shop_ontology


def run_correct(*arguments):
    return CliRunner().invoke(app, ["correct", *map(str, arguments)])


def test_add_undo_list_load_and_export(graph, tmp_path):
    publish_ontology(graph, make_shop_ontology())
    added = run_correct("add-edge", "Twist 2", "drill").stdout
    assert 'applied  add-edge "Twist 2" IS_A "drills"' in added
    assert "cycle" in str(run_correct("add-edge", "tools", "drills").exception)
    run_correct("undo", added.split()[0])
    assert get_parents(graph, "twist") == ["drivers"]
    assert [line.split()[2] for line in run_correct("list").stdout.splitlines()] == [
        "undone",
        "refused",
        "applied",
    ]

    file = tmp_path / "corrections.jsonl"
    file.write_text('{"action": "reject", "subject": "Borer 9"}\n{"action": "reject", "subject": "none"}\n')
    assert "1 of 2" in str(run_correct("load", file).exception)
    assert get_node(graph, "borer") is None
    assert '"subject": "borer"' in run_correct("export").stdout
