"""Successive nightly builds: equivalence to a full build, persistence of corrections, and privacy."""

import csv
from itertools import groupby

import pytest
from typer.testing import CliRunner

from attento import Attento, sample
from attento.api import database
from attento.cli.app import app
from attento.exports.format import Format
from tests.commands import export_text

SHOP_LOG = sample.FILES[0]


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def log_parts(tmp_path):
    """The shop's log in three files, by date."""
    header, *rows = read_rows(SHOP_LOG)
    parts = groupby(sorted(rows), key=lambda row: min(int(row[0][8:10]) // 10, 2))
    return [write_csv(tmp_path / f"part-{number}.csv", [header, *part]) for number, part in parts]


def test_incremental_builds_equal_one_full_build(graph, log_parts, tmp_path):
    with Attento() as client:
        for path in log_parts:
            client.build(path)
        incremental_export = export_text(client)
    graph.write("MATCH (n) DETACH DELETE n")
    with Attento(tmp_path / "whole") as client:
        client.build(write_csv(tmp_path / "all.csv", read_rows(SHOP_LOG)))
        assert export_text(client) == incremental_export
    assert len(log_parts) == 3
    assert "backpacking tents" in incremental_export


def test_corrections_survive_two_rebuilds_and_a_restore(graph, log_parts, tmp_path):
    def has_corrections(client):
        return (
            client.concept("floor lamps", exact=True) is None
            and client.concept("backpacking tents").name == "trekking tents"
            and client.concept("beach tents").id == client.concept("tents").id
        )

    with Attento() as client:
        client.build(log_parts[2])
        assert not has_corrections(client)
        client.curation.reject("floor lamps")
        client.curation.rename("backpacking tents", "trekking tents")
        client.curation.merge("beach tents", client.concept("tents").id)
        client.build(log_parts[1])
        assert has_corrections(client)
        client.build(log_parts[0])
        assert has_corrections(client)
    backup = database.create_backup(tmp_path, graph.workspace.root)
    graph.write("MATCH (n) DETACH DELETE n")
    database.restore_backup(backup.path, tmp_path / "restored")
    with Attento(tmp_path / "restored") as client:
        client.build()
        assert has_corrections(client)


def test_personal_data_is_never_published(graph, tmp_path):
    header, *rows = read_rows(SHOP_LOG)
    time, _, query, *item = next(row for row in rows if row[2] == "backpacking tent")
    addresses = ["odile.varga@mail.example", "415-555-0137", "4539 1488 0343 6467"]
    injected_rows = [
        [time, f"shopper{n}", f"{query} {address}", *item] for address in addresses for n in range(4)
    ]
    private = ["backpacking tent for quillon brastow", "brastow divorce lawyers", "backpacking tennnt"]
    injected_rows += [[time, "shopper9", text, *item] for text in private for _ in range(5)]
    injected_rows += [["yesterday-ish brastow", "shopper9", "brastow's debts", *item]]
    log = write_csv(tmp_path / "log.csv", [header, *rows, *injected_rows])

    runs = [CliRunner().invoke(app, [command, str(log)]) for command in ("check", "build")]
    assert [run.exit_code for run in runs] == [0, 0]
    root = graph.workspace.root
    (rejects,) = root.glob("inputs/*.rejects.csv")
    with Attento() as client:
        outputs = {format: export_text(client, format) for format in Format}
        outputs["keywords"] = repr(client.suggest_keywords(query, first=1000))
    outputs |= {path.name: path.read_bytes().decode("latin-1") for path in (root / "indexes").iterdir()}
    outputs["graph"] = repr(graph.read("MATCH (n) RETURN properties(n), [(n)-[r]->() | properties(r)]"))
    outputs["rejects"] = rejects.read_text("utf-8")
    outputs["output"] = "".join(run.output for run in runs)

    assert "backpacking tents" in outputs["graph"]
    secrets = [*addresses, "odile", "0137", "quillon", "brastow", "divorce", "tennnt", "shopper", rows[0][1]]
    leaks = [(secret, name) for secret in secrets for name, text in outputs.items() if secret in text.lower()]
    assert not leaks
