"""Builds, tagging and mining on a real two-node Ray cluster bound to loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import repeat
from pathlib import Path

import psutil
import pytest

from attento import Attento, AttentoError, sample
from attento.miners.gctsp.model_files import SHIPPED_MODEL_DIRECTORY
from attento.runtime import ray_cluster
from attento.runtime.settings import Settings
from tests.commands import PROGRAM, export_text, run_attento


class RayNodes:
    def __init__(self, process, environment):
        self._process, self.environment = process, environment
        self.address = process.stdout.readline().strip()

    def list_processes(self):
        return psutil.Process(self._process.pid).children(recursive=True)

    def find_busy_workers(self):
        """Return the second node's workers that are running a shard. That node has the newer raylet."""
        busy = []
        with suppress(psutil.Error):
            raylets = [process for process in self.list_processes() if process.name() == "raylet"]
            workers = max(raylets, key=psutil.Process.create_time).children()
            busy = [worker for worker in workers if "run_shard" in "".join(worker.cmdline()[:1])]
        return busy

    def replace_second_node(self):
        print(file=self._process.stdin, flush=True)
        assert self._process.stdout.readline()

    def stop_cluster(self):
        self._process.stdin.close()
        self._process.wait()

    def start_command(self, *arguments):
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments), "--ray", self.address],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run_command(self, *arguments):
        stdout, stderr = (command := self.start_command(*arguments)).communicate(timeout=300)
        assert command.returncode == 0, stderr
        return stdout


@pytest.fixture(scope="module")
def nodes():
    # Not pytest's tmp_path: Ray's sockets need a short path.
    with tempfile.TemporaryDirectory() as home:
        # By default, Ray binds the machine's external address and queries cloud metadata services.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_MODE": "token",
            "ATTENTO_DOWNLOADS": str(Settings.load().downloads),
        }
        with subprocess.Popen(
            [sys.executable, "-m", "tests.ray_nodes"],
            cwd=Path(__file__).parents[1],
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            yield RayNodes(process, environment)


@pytest.fixture(scope="module")
def local_export(module_graph):
    """The sample's graph, built without Ray."""
    with Attento() as client:
        client.build(*sample.FILES)
        return export_text(client)


def test_cluster_listens_only_on_loopback(nodes):
    hosts = {
        connection.laddr.ip
        for process in nodes.list_processes()
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert hosts
    assert hosts <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


def test_graph_is_identical_after_worker_and_node_are_killed(nodes, local_export, module_graph):
    module_graph.write("MATCH (n) DETACH DELETE n")
    for directory in ("inputs", "cache", "indexes", "published"):
        shutil.rmtree(module_graph.workspace.root / directory)
    build = nodes.start_command("build", *sample.FILES)
    kills = [lambda workers: workers[0].kill(), lambda _: nodes.replace_second_node()]
    while kills and build.poll() is None:
        if workers := nodes.find_busy_workers():
            kills.pop(0)(workers)
            psutil.wait_procs(workers, 5)
        time.sleep(0.02)
    _, stderr = build.communicate(timeout=300)
    assert (build.returncode, kills) == (0, []), stderr
    with Attento() as client:
        assert export_text(client) == local_export


def test_bulk_tags_match_local_run_and_reflect_corrections(nodes, local_export, tmp_path):
    with Attento() as client:
        client.curation.rename("beach tents", "sand shelters")
    stored_id = json.loads(next(line for line in local_export.splitlines() if '"DOCUMENT"' in line))["id"]
    news = (sample.FILES[0].with_name("news.jsonl")).read_text().splitlines()
    titles = ["Why sand shelters beat umbrellas", *(json.loads(line)["title"] for line in news)]
    rows = [{"id": f"new-{index}", "title": titles[index % len(titles)]} for index in range(2500)] + [
        {"id": stored_id}
    ]
    file = tmp_path / "documents.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    tagged = nodes.run_command("tag", file)
    assert tagged == run_attento("tag", file).stdout
    first, *_, last = map(json.loads, tagged.splitlines())
    assert "sand shelters" in [tag["attention"]["name"] for tag in first["tags"]]
    assert last["tags"]


def test_workspace_model_is_sent_to_workers(nodes, tmp_path):
    clusters = tmp_path / "clusters.jsonl"
    clusters.write_text(json.dumps({"queries": ["best oak desks"], "titles": ["The Best Oak Desks"]}))
    mined = nodes.run_command("mine", "concepts", clusters, "--workspace", tmp_path)
    assert json.loads(mined)["phrase"] == "oak desks"
    (tmp_path / "models").mkdir()
    shutil.copy(
        SHIPPED_MODEL_DIRECTORY / "concepts-zh.safetensors", tmp_path / "models" / "concepts-en.safetensors"
    )
    _, stderr = nodes.start_command("mine", "concepts", clusters, "--workspace", tmp_path).communicate(
        timeout=300
    )
    assert stderr.endswith("contains the model concepts-zh: rename or delete it.\n")


def test_invalid_file_gives_same_error_as_local_run(nodes, module_graph, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("query,time\ntent,3/4/2026\n")
    _, stderr = nodes.start_command("build", log).communicate(timeout=300)
    assert "--date-order" in stderr
    assert stderr == run_attento("build", log, check=False).stderr


def test_wrong_token_raises_error(nodes, tmp_path, monkeypatch):
    for name, value in (nodes.environment | {"RAY_AUTH_TOKEN": "wrong"}).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(AttentoError, match=r"Could not join .*token"):
        Attento(tmp_path).mine_concepts([], ray=nodes.address)


def test_joining_non_ray_port_times_out(nodes, tmp_path, monkeypatch):
    for name, value in nodes.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(ray_cluster, "JOIN_TIMEOUT_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(AttentoError, match="Could not join"):
        Attento(tmp_path).mine_concepts([], ray=f"127.0.0.1:{other.getsockname()[1]}")


def test_client_survives_cluster_shutdown(nodes, local_export, monkeypatch):
    """The last test to use the cluster."""
    for name, value in nodes.environment.items():
        monkeypatch.setenv(name, value)
    with Attento() as client:
        tagged = client.tag_all(repeat({"title": "Pop-up tents"}), ray=nodes.address)
        next(tagged)
        nodes.stop_cluster()
        with pytest.raises(AttentoError, match="The Ray cluster failed"):
            list(tagged)
        assert client.concept("tents")


@pytest.mark.parametrize("address", ["", "local", "auto", "6379", "ray://127.0.0.1:10001", "127.0.0.1:0"])
def test_address_that_could_start_a_cluster_is_rejected(address, tmp_path):
    with pytest.raises(AttentoError, match="HOST:PORT"):
        Attento(tmp_path / "new").build(*sample.FILES, ray=address)
    assert not (tmp_path / "new").exists()


def test_address_without_cluster_is_rejected(tmp_path):
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        with pytest.raises(AttentoError, match="Cannot connect"):
            Attento(tmp_path).mine_concepts([], ray=f"127.0.0.1:{unused_socket.getsockname()[1]}")
