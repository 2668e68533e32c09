import json

from typer.testing import CliRunner

from attento.cli.app import app


def run_check(tmp_path, files, *options):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    arguments = [str(tmp_path / option) if option in files else option for option in options]
    return CliRunner().invoke(app, ["check", *arguments])


def test_json_report_with_preview(tmp_path):
    files = {
        "log.csv": "Search term,sku,clicks,section\nhose,H,0,\nrake,R,4,Garden>Tools\nspade,S,1,\n",
        "tree.txt": "Garden > Tools\n",
    }
    result = run_check(tmp_path, files, "log.csv", "--categories", "tree.txt", "--json", "--preview", "1")
    log, tree = json.loads(result.stdout)["files"]
    assert (log["kind"], log["read"], log["kept"], log["columns"]["query"]) == ("log", 3, 2, "Search term")
    assert log["dropped"] == [{"reason": "no clicks", "rows": 1, "first_lines": [2]}]
    assert [{name: value for name, value in row.items() if value} for row in log["preview"]] == [
        {"query": "rake", "doc_id": "R", "clicks": 4, "category": "Garden > Tools"}
    ]
    assert tree["preview"][0]["path"] == "Garden > Tools"


def test_json_report_lists_errors(tmp_path):
    result = run_check(tmp_path, {"a.csv": "query\nrake\n", "b.csv": ""}, "a.csv", "b.csv", "--json")
    output = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [file["preview"] for file in output["files"]] == [[]]
    assert "b.csv is empty" in output["errors"][0]


def test_preview_joins_events_to_searches(tmp_path):
    files = {
        "events.csv": "query_id,action_name,object_id\n1,click,R\n",
        "q.csv": "query_id,user_query\n1,rake\n",
    }
    assert '{"query": "rake", "doc_id": "R"' in run_check(tmp_path, files, *files, "--preview", "2").stdout
