"""Each interface is implemented in one file outside the package, and registered by one entry point."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import run_attento

ENTRY_POINTS = """
[attento.languages]
x-toy = toy_language:ToyLanguage
[attento.source_profiles]
jobs = toy_profile:JobProfile
[attento.encoders]
toy-hash = toy_encoder:HashEncoder
[attento.applications]
names = toy_application:NameListApplication
"""
CLIENT_PROGRAM = """
from attento import Attento
from toy_application import NameListApplication

with Attento() as client:
    names = client.indexes.get_service(NameListApplication())
    print(len(client.concept("night nurses").entities()), "night nurses" in names)
"""
TOY_CLICKS = [
    ("лучшие дубовый столы", "Дубовый стол для кухни"),
    ("лучшие дубовый стол", "Дубовый столы для сада"),
]
JOB_CLICKS = [
    ("night nurse", "Are you our next night nurse"),
    ("night nurse", "Who will be our night nurse"),
    ("night nurses", "You could be a senior night nurse"),
]


@pytest.fixture(autouse=True)
def installed_plugins(tmp_path, monkeypatch):
    distribution = tmp_path / "toys-1.0.dist-info"
    distribution.mkdir()
    (distribution / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (distribution / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{Path(__file__).parent}", prepend=os.pathsep)


def build_log(path, clicks, url_template):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["query", "title", "url", "user"])
        for index, (query, title) in enumerate(clicks):
            writer.writerows([query, title, url_template.format(index), f"user{user}"] for user in range(3))
    return run_attento("build", path).stdout


def list_names(kind):
    response = json.loads(run_attento("query", f"{{ attentions(kind: {kind.upper()}) {{ name }} }}").stdout)
    return [node["name"] for node in response["data"]["attentions"]]


def test_a_plugin_language_supplies_patterns_inflection_and_an_encoder(workspace, tmp_path):
    run_attento("config", "set", "source_profile", "web")
    build_log(tmp_path / "log.csv", TOY_CLICKS, "https://site.example/{}")
    assert list_names("concept") == ["дубовый столы"]
    assert '"дубовый столы"@x-toy' in run_attento("export", "--format", "skos").stdout
    assert "дубовый столы" in run_attento("rewrite", "дубовый столы").stdout


def test_a_plugin_profile_is_detected_unless_the_configuration_overrides_it(workspace, tmp_path):
    run_attento("config", "set", "encoder", "toy-hash")
    report = build_log(tmp_path / "log.csv", JOB_CLICKS, "https://site.example/jobs/{}")
    assert "3 documents were classified as job postings" in report
    assert set(list_names("entity")) == {title for _, title in JOB_CLICKS}
    output = subprocess.run(
        [sys.executable, "-c", CLIENT_PROGRAM], capture_output=True, text=True, check=True
    )
    assert output.stdout == "3 True\n"

    run_attento("config", "set", "source_profile", "products")
    assert "3 documents were classified as a product catalog" in run_attento("build").stdout
