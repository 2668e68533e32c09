"""Backward compatibility with 0.1.0: its stored workspace, and the programs in its documentation.

The tests share one workspace and run in file order, through three states: restored, rebuilt from the stored
inputs, and built from new inputs. They use only documented interfaces. See README.md before changing them.
"""

import csv
import json
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from typer.testing import CliRunner

from attento import Attento, Cluster
from attento.api import mining
from attento.cli.app import app

FIXTURES = Path(__file__).with_name("v0_1_0")
STORED_RESPONSES = json.loads((FIXTURES / "responses.json").read_text(encoding="utf-8"))
# Scores come from float32 arithmetic, whose last digits depend on the processor.
SCORE_TOLERANCE = 2e-3


def run_command(command_line, stdin=None):
    """Run an `attento` command line in this process and return its standard output."""
    program, *arguments = shlex.split(command_line)
    assert program == "attento"
    result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_json_command(command_line, stdin=None):
    return parse_json_lines(run_command(command_line, stdin))


def run_program(page, capsys):
    """Run the Python program of docs/`page`.md and return its output lines."""
    capsys.readouterr()
    runpy.run_path(str(FIXTURES / "programs" / f"{page}.py"))
    return capsys.readouterr().out.splitlines()


def parse_json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def read_fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def write_json_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def write_csv(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def list_names(nodes):
    return [node["name"] for node in nodes]


def list_inputs():
    return {Path(entry["path"]).name: entry for entry in run_json_command("attento inputs list --json")}


def approximate_scores(value):
    """Return the JSON `value` with each float replaced by one that compares within SCORE_TOLERANCE."""
    if isinstance(value, dict):
        return {key: approximate_scores(item) for key, item in value.items()}
    if isinstance(value, list):
        return [approximate_scores(item) for item in value]
    return pytest.approx(value, abs=SCORE_TOLERANCE) if isinstance(value, float) else value


def execute_query(server, query, **variables):
    response = server.post("/graphql", json={"query": query, "variables": variables}).json()
    assert "errors" not in response, response
    return response["data"]


@pytest.fixture(scope="module")
def restored_workspace(tmp_path_factory):
    """Restore the backup to `.attento` in a new working directory, and start its Neo4j."""
    with pytest.MonkeyPatch.context() as patch:
        directory = tmp_path_factory.mktemp("compatibility")
        patch.chdir(directory)
        patch.setenv("ATTENTO_NEO4J_PAGE_CACHE", "256m")
        shutil.copytree(FIXTURES, ".", dirs_exist_ok=True)
        run_command("attento db restore backup.zip")
        try:
            run_command("attento db start")
            yield
        finally:
            # After an interrupt, pytest restores the working directory before this teardown.
            run_command(f"attento db stop --workspace {shlex.quote(str(directory / '.attento'))}")


@pytest.fixture(scope="class")
def server(restored_workspace):
    """An HTTP client of `attento serve`, with the token of the printed explorer link."""
    command = [Path(sys.executable).with_name("attento"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = urlsplit(process.stdout.readline().split()[-1])
            headers = {"Authorization": f"Bearer {link.fragment.removeprefix('token=')}"}
            with httpx.Client(
                base_url=f"http://{link.netloc}", headers=headers, timeout=120, trust_env=False
            ) as client:
                yield client
        finally:
            process.terminate()
            process.communicate()


@pytest.fixture(scope="module")
def rebuilt_workspace(restored_workspace):
    run_command("attento build")


@pytest.fixture
def client(rebuilt_workspace):
    with Attento() as client:
        yield client


@pytest.mark.usefixtures("restored_workspace")
class TestRestoredWorkspace:
    """Before any build, the workspace gives the results that 0.1.0 gave."""

    @pytest.mark.parametrize(
        ("command_line", "file_name"),
        [
            ("attento export", "graph.jsonl"),
            ("attento export --format synonyms", "synonyms.txt"),
            ("attento export --format querqy", "querqy.txt"),
            ("attento correct export", "corrections.jsonl"),
        ],
    )
    def test_export_equals_stored_export(self, command_line, file_name):
        assert run_command(command_line) == read_fixture(file_name)

    def test_server_is_healthy_and_serves_explorer(self, server):
        assert server.get("/health").status_code == 200
        assert "<html" in server.get("/").text

    @pytest.mark.parametrize("name", STORED_RESPONSES)
    def test_response_equals_stored_response(self, server, name):
        stored = STORED_RESPONSES[name]
        assert execute_query(server, stored["query"]) == approximate_scores(stored["response"]["data"])

    def test_trained_model_gives_stored_output(self):
        expected = approximate_scores(parse_json_lines(read_fixture("mined-concepts.jsonl")))
        command_line = "attento mine concepts unlabeled-clusters.jsonl"
        assert run_json_command(command_line) == expected
        # The shipped model gives other output, which proves that the stored model was loaded.
        assert run_json_command(f"{command_line} --workspace no-models") != expected

    def test_inputs_are_listed(self):
        expected = {"shop.csv", "film-searches.csv", "films.jsonl", "news.jsonl", "web.csv"}
        assert set(list_inputs()) == expected


@pytest.mark.usefixtures("rebuilt_workspace")
class TestRebuiltWorkspace:
    """Invariants of a build by any later release, which may mine other nodes and edges."""

    def test_published_ids_resolve(self, client):
        nodes = [record for record in parse_json_lines(read_fixture("graph.jsonl")) if "kind" in record]
        getters = {"DOCUMENT": client.document}
        unresolved = [node for node in nodes if not getters.get(node["kind"], client.attention)(node["id"])]
        assert nodes
        assert unresolved == []

    def test_correction_log_is_preserved(self, server):
        stored = STORED_RESPONSES["corrections"]
        corrections = execute_query(server, stored["query"])["corrections"]
        # A correction is dormant, and still enforced, while its node is not mined.
        statuses = {row["id"]: row["status"].replace("DORMANT", "APPLIED") for row in corrections}
        assert statuses == {row["id"]: row["status"] for row in stored["response"]["data"]["corrections"]}

    def test_node_corrections_are_enforced(self, client):
        subjects = {
            row["subjectName"]: row["subject"]
            for row in STORED_RESPONSES["corrections"]["response"]["data"]["corrections"]
        }
        assert client.attention(subjects["trekking poles"]), "approve"
        assert client.concept("mayors", exact=True) is None, "reject"
        assert client.attention(subjects["singers"]), "undo of a reject"
        renamed = client.attention(subjects["camping stoves"])
        assert renamed.name == "camp stoves"
        assert "camping stoves" in renamed.aliases
        assert client.attention(subjects["led desk lamps"]).id == client.concept("desk lamps").id
        for record in run_json_command("attento export"):
            assert "castiron skillet" not in [record.get("name"), *record.get("aliases", [])], "block"

    def test_edge_corrections_are_enforced(self, client):
        members = {entity.name for entity in client.concept("spy movies").entities()}
        assert {"Dead Drop at Dawn", "Nobody's Attaché"} <= members
        assert "The Vienna Ledger" not in members


@pytest.mark.usefixtures("rebuilt_workspace")
class TestDocumentedQueries:
    """The examples that read or correct the sample graph. Each test is named after its page."""

    def test_readme(self):
        output = run_command(
            "attento query '{ attentions(kind: CONCEPT) { name children(first: 3) { name } } }'"
        )
        assert any(concept["children"] for concept in json.loads(output)["data"]["attentions"])
        assert "camp stoves" in run_command("attento export --format synonyms")

    def test_applications_tagging(self, server, client):
        (tagging,) = execute_query(
            server,
            """{ tag(documents: [{id: "a", title: "Storm Ingrid floods Valmora"}]) {
                id tags { attention { name kind } score reason } } }""",
        )["tag"]
        assert tagging["id"] == "a"
        assert {"name": "Valmora", "kind": "ENTITY"} in [tag["attention"] for tag in tagging["tags"]]

        articles = [{"id": "a", "title": "Storm Ingrid floods Valmora"}, {"id": "b", "title": "Starhauler"}]
        write_json_lines("articles.jsonl", articles)
        lines = run_json_command("attento tag articles.jsonl")
        assert [line["id"] for line in lines] == ["a", "b"]
        assert "Valmora" in [tag["attention"]["name"] for tag in lines[0]["tags"]]

        new, stored = client.tag([{"title": "Storm Ingrid floods Valmora"}, "f04"])
        assert "Valmora" in [tag.attention.name for tag in new.tags]
        assert "Starhauler" in [tag.attention.name for tag in stored.tags]
        assert [tagging.id for tagging in client.tag_all(articles)] == ["a", "b"]

    def test_applications_rewriting(self, server, client):
        rewrite = execute_query(
            server,
            """{ rewrite(query: "cheap backpaking tent") {
            corrected concepts { name } entities { name } rewrites related { name } documents { id } } }""",
        )["rewrite"]
        assert rewrite["corrected"] == "cheap backpacking tent"
        assert "backpacking tents" in list_names(rewrite["concepts"])
        assert rewrite["documents"]

        tent, film = run_json_command('attento rewrite "cheap backpaking tent" "starhauler"')
        assert tent["corrected"] == "cheap backpacking tent"
        assert "Starhauler" in list_names(film["entities"])

        assert client.rewrite("cheap backpaking tent", first=10).corrected == "cheap backpacking tent"

    def test_applications_recommendation(self, server, client):
        recommendations = execute_query(
            server,
            """{ recommend(history: [{id: "n01"}, {title: "Storm Ingrid floods Valmora"}], first: 5) {
                id score because shared { name } document { title } } }""",
        )["recommend"]
        assert len(recommendations) == 5
        assert "Storm Ingrid" in recommendations[0]["document"]["title"]

        ids = [line["id"] for line in run_json_command("attento recommend n01 n03")]
        assert len(ids) == 20
        assert not {"n01", "n03"} & set(ids)

        write_csv("read.csv", [{"id": "a", "title": "Storm Ingrid floods Valmora"}])
        titles = {"lamp": "Brass Desk Lamp", "storm": "Valmora counts the cost of Storm Ingrid"}
        write_csv("new.csv", [{"id": id_, "title": title} for id_, title in titles.items()])
        ranking = run_json_command("attento recommend --history read.csv --candidates new.csv")
        assert [line["id"] for line in ranking] == ["storm", "lamp"]

        assert [item.id for item in client.recommend(["n01", "n03"], candidates=None, first=5)] == ids[:5]

    def test_entities(self, capsys):
        boots, misspelled = run_json_command('attento keywords "hiking boots" "waterprof boots" --first 10')
        assert (boots["seed"], misspelled["seed"]) == ("hiking boots", "waterprof boots")
        assert 0 < len(boots["keywords"]) <= 10
        assert misspelled["keywords"]

        output = run_command(
            """attento query '{ suggestKeywords(seed: "hiking boots") { text score nonObvious } }'"""
        )
        assert json.loads(output)["data"]["suggestKeywords"][:10] == boots["keywords"]
        assert run_program("entities", capsys) == [
            "{text} {score} {nonObvious}".format(**keyword) for keyword in boots["keywords"]
        ]

    def test_events(self, server, client, capsys):
        (event,) = client.document("n03").events(first=1)
        tree = execute_query(
            server,
            """query Story($event: ID!) {
              storyTree(event: $event, first: 11) {
                events { id name time }
                branches { name parent events { name time } }
              }
            }""",
            event=event.id,
        )["storyTree"]
        assert event.name in list_names(tree["events"])
        assert 1 < len(tree["events"]) <= 11
        assert tree["branches"][0]["parent"] is None
        assert run_program("events", capsys)

    def test_exports(self):
        assert run_command("attento export --format querqy --output rules.txt") == ""
        assert "backpacking tents =>" in Path("rules.txt").read_text(encoding="utf-8")
        for export_format in ("jsonl", "csv", "graphml", "skos"):
            assert "backpacking tents" in run_command(f"attento export --format {export_format}")

    def test_graphql_queries(self):
        output = run_command(
            """attento query '{ document(id: "p028") { entities { ancestors { name kind } } } }'"""
        )
        ancestors = json.loads(output)["data"]["document"]["entities"][0]["ancestors"]
        assert {"name": "Kitchen", "kind": "CATEGORY"} in ancestors

        output = run_command(
            "attento query 'query ($n: String!) { concept(name: $n) { entities { name } } }' "
            """--variables '{"n": "spy movies"}'"""
        )
        assert "Dead Drop at Dawn" in list_names(json.loads(output)["data"]["concept"]["entities"])

        output = run_command("attento query -", stdin="{ counts { documents } }")
        assert json.loads(output) == {"data": {"counts": {"documents": 100}}}

    def test_graphql_mutation(self, server, client):
        correction = execute_query(
            server, 'mutation { removeEdge(source: "Cold Courier", target: "spy movies") { id status } }'
        )["removeEdge"]
        assert correction["status"] == "APPLIED"
        assert "Cold Courier" not in [entity.name for entity in client.concept("spy movies").entities()]

    def test_curation_program(self, client, capsys):
        run_program("curation", capsys)
        assert client.concept("family cars").id != client.concept("cars").id
        (line,) = [
            line for line in run_command("attento correct list").splitlines() if '"family cars" into' in line
        ]
        assert "undone" in line

    @pytest.mark.parametrize(
        "arguments",
        [
            "approve 'floor lamps'",
            "reject 'beach tents'",
            "rename 'sleeping pads' 'sleeping mats'",
            "merge 'camping kettles' kettles",
            "add-edge 'The Tuesday Loop' 'spy movies'",
            "remove-edge 'floor lamps' lamps",
            "approve-edge 'desk lamps' lamps --type IS_A",
            "block 'heist films'",
        ],
    )
    def test_curation_command_and_undo(self, arguments):
        correction_id, _, status, *_ = run_command(f"attento correct {arguments}").split()
        assert status == "applied"
        run_command(f"attento correct undo {correction_id}")
        assert correction_id not in run_command("attento correct export")

    def test_curation_load_is_idempotent(self):
        expected = run_command("attento correct export")
        run_command("attento correct load corrections.jsonl")
        assert run_command("attento correct export") == expected


@pytest.fixture(scope="module")
def input_files(rebuilt_workspace):
    """Write the files that the documentation's `check` and `build` examples name."""
    shutil.copytree("inputs", ".", dirs_exist_ok=True)
    with Path("clicks.csv").open(encoding="utf-8", newline="") as file:
        clicks = [row for row in csv.DictReader(file) if row["title"]]
    products = {row["doc_id"]: {"id": row["doc_id"], "title": row["title"]} for row in clicks}
    write_csv("products.csv", list(products.values()))
    write_json_lines("products.jsonl", [{**row, "text": "In stock."} for row in products.values()])
    Path("taxonomy.tsv").write_text("Outdoors > Camping > Tents\nHome > Bathroom\n", encoding="utf-8")
    for name, row_count in (("tuesday.csv", 3), ("mended.csv", 2)):
        write_csv(name, [{**row, "time": "2024-12-31 12:00"} for row in clicks[-row_count:]])
    common = {"query_id": "q1", "client_id": "c1", "timestamp": "2026-03-29T10:00:00Z"}
    write_json_lines("queries.ndjson", [{**common, "user_query": "floor lamps"}])
    attributes = {"object": {"object_id": "p038"}}
    write_json_lines("events.ndjson", [{**common, "action_name": "click", "event_attributes": attributes}])


@pytest.mark.usefixtures("input_files")
class TestDocumentedBuilds:
    """The examples that add inputs. The first one removes the sample log."""

    def test_readme(self):
        assert "clicks.csv: log, CSV" in run_command("attento check clicks.csv")
        run_command("attento build clicks.csv")
        assert set(list_inputs()) == {"clicks.csv"}

    def test_building(self, client):
        run_command("attento build clicks.csv --documents products.jsonl --categories taxonomy.tsv")
        assert set(list_inputs()) == {"clicks.csv", "products.jsonl", "taxonomy.tsv"}
        assert client.document("p028").text == "In stock."

    def test_python(self, capsys):
        Path("rules.txt").unlink(missing_ok=True)
        lines = run_program("python", capsys)
        assert lines
        assert all("'backpacking tents'" in line for line in lines)
        assert "backpacking tents =>" in Path("rules.txt").read_text(encoding="utf-8")

    def test_inputs(self):
        run_command("attento build tuesday.csv")
        assert list_inputs()["tuesday.csv"]["rows"] == 3

        run_command("attento build mended.csv --replace tuesday.csv")
        assert "tuesday.csv" not in list_inputs()
        assert list_inputs()["mended.csv"]["rows"] == 2

        run_command("attento build --forget-before 2025-01-01")
        first_days = [entry["first_day"] for entry in list_inputs().values() if entry["first_day"]]
        assert min(map(date.fromisoformat, first_days)) >= date(2025, 1, 1)

        run_command("attento build queries.ndjson events.ndjson")
        input_id = list_inputs()["events.ndjson"]["id"]
        assert input_id in run_command("attento inputs list")
        run_command(f"attento inputs remove {input_id}")
        assert "events.ndjson" not in list_inputs()

    def test_privacy(self):
        assert "Built in" in run_command("attento build --allow-unfit")

    def test_events(self):
        run_command("attento build news.jsonl")
        branches = run_json_command("attento story n03 --first 10")
        names = [name for branch in branches for name in list_names(branch["events"])]
        assert 1 < len(names) <= 10
        assert any("evacuate" in name for name in names)


@pytest.fixture
def training_directory(tmp_path, monkeypatch):
    """A working directory with no workspace, so that training leaves the stored model unchanged."""
    monkeypatch.chdir(tmp_path)
    concepts = parse_json_lines(read_fixture("concept-clusters.jsonl"))
    write_json_lines("concepts.jsonl", concepts)
    events, clicks = [], []
    for phrase in (cluster["phrase"] for cluster in concepts):
        event = f"Norrow recalls {phrase} in Valmora"
        titles = [f"{event}, officials say", f"{event} after complaints"]
        elements = {"triggers": ["recalls"], "entities": ["Norrow"], "locations": ["Valmora"]}
        events.append({"queries": [event.lower()], "titles": titles, "phrase": event, **elements})
        pairs = [(event.lower(), titles[0]), (f"best {phrase}", f"The 8 Best {phrase.title()}, Tested")]
        clicks += [{"query": query, "title": title, "clicks": 5} for query, title in pairs]
    write_json_lines("events.jsonl", events)
    write_csv("clicks.csv", clicks)


@pytest.mark.usefixtures("training_directory")
class TestDocumentedModels:
    def test_mine(self):
        line = '{"queries": ["best espresso machines"], "titles": ["The 8 Best Espresso Machines, Tested"]}'
        (mined,) = run_json_command("attento mine concepts -", stdin=line + "\n")
        assert mined["phrase"] == "espresso machines"
        assert 0.5 < mined["confidence"] <= 1

        (concept,) = mining.concepts([Cluster(**json.loads(line))])
        assert concept.phrase == "espresso machines"
        assert "recalls" in run_json_command("attento mine events events.jsonl")[0]["phrase"]

    @pytest.mark.parametrize(
        ("arguments", "model_names"),
        [
            ("concepts concepts.jsonl", ["concepts-en"]),
            ("events events.jsonl", ["elements-en", "events-en"]),
            ("concepts clicks.csv", ["concepts-en"]),
            ("events clicks.csv", ["events-en"]),
        ],
    )
    def test_train(self, arguments, model_names):
        run_command(f"attento train {arguments} --epochs 1")
        assert set(model_names) <= {path.stem for path in Path(".attento/models").glob("*.safetensors")}

    def test_eval(self):
        mining.train_models("concepts", [Path("concepts.jsonl")], ".attento", epochs=1)
        for option in ("", "--shipped"):
            assert "24" in run_command(f"attento eval concepts concepts.jsonl {option}")


@pytest.mark.usefixtures("restored_workspace")
def test_documented_database_commands():
    assert json.loads(run_command("attento db status --json"))["running"]
    assert "bolt://127.0.0.1" in run_command("attento db status")
    run_command("attento db stop")
    assert not json.loads(run_command("attento db status --json"))["running"]
    run_command("attento db backup current.zip")
    assert zipfile.is_zipfile("current.zip")
