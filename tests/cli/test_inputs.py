import json

from typer.testing import CliRunner

from attento.cli.app import app
from attento.ingestion.input_store import InputStore
from attento.ingestion.source_files import SourceFiles
from attento.runtime.workspace import Workspace


def test_inputs_are_listed_and_removed(tmp_path):
    def run_inputs(*arguments):
        return CliRunner().invoke(app, ["inputs", *arguments, "--workspace", str(workspace.root)])

    workspace = Workspace.open(tmp_path / "workspace")
    (tmp_path / "log.csv").write_text("query,date\ntent,2024-01-01\n")
    InputStore(workspace).stage_changes(SourceFiles([tmp_path / "log.csv"])).commit()
    assert "2024-01-01 to 2024-01-01" in run_inputs("list").stdout
    listed = json.loads(run_inputs("list", "--json").stdout)
    assert "no input other.csv" in str(run_inputs("remove", listed["id"], "other.csv").exception)
    assert listed["id"] in run_inputs("remove", "log.csv").stdout
    assert [path.name for path in workspace.inputs.iterdir()] == ["manifest.json"]
