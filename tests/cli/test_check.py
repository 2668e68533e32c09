from typer.testing import CliRunner

from attento.cli.app import app


def test_check_reports_every_file_and_writes_only_the_rejects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text("Search term,rank\ntent,1\nann@mail.example,2\n")
    (tmp_path / "notes.csv").write_text("my secret,1\n")
    arguments = ["check", "notes.csv", "log.csv", "--rejects", "rejects.csv", "--workspace", "workspace"]
    result = CliRunner().invoke(app, arguments)
    assert result.stdout.splitlines() == [
        "log.csv: log, CSV",
        "  columns  query=Search term",
        "  ignored  rank",
        "  rows     2 read, 1 kept",
        "  dropped  1 personal data in the query (line 3)",
    ]
    assert "notes.csv has no query column" in str(result.exception)
    assert "secret" not in str(result.exception)
    assert (tmp_path / "rejects.csv").read_text().endswith("log.csv,3,personal data in the query\n")
    assert not (tmp_path / "workspace").exists()
    assert "another name" in str(
        CliRunner().invoke(app, ["check", "log.csv", "--rejects", "log.csv"]).exception
    )
