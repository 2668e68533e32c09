"""The Neo4j process of one workspace. Callers must have acquired the server lock; see `local_server`."""

import json
import os
import secrets
import shutil
import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from attento.errors import AttentoError
from attento.runtime.files import create_disk_full_error, remove_path, translate_disk_errors, write_atomically
from attento.runtime.neo4j import distribution
from attento.runtime.neo4j.connection import Connection
from attento.runtime.neo4j.server_config import HOST, STYLE_PAGE, Ports, find_free_ports, render_server_config
from attento.runtime.progress import Progress
from attento.runtime.settings import Settings

_MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
_ADD_OPENS_OPTIONS = [
    f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")
]
_STOP_TIMEOUT_SECONDS = 120
_MIN_FREE_BYTES = 32 * 2**20


@dataclass(frozen=True, slots=True)
class Neo4jProcess:
    home: Path
    settings: Settings
    progress: Progress

    @property
    def log(self) -> Path:
        return self.home / "console.log"

    @property
    def data(self) -> Path:
        return self.home / "data"

    @property
    def replacement_data(self) -> Path:
        """A complete data directory that is to replace `data`; see `finish_replacement`."""
        return self.home / "data.new"

    @property
    def scratch_process(self) -> "Neo4jProcess":
        """A second server, in which a new store is written."""
        return replace(self, home=self.home / "scratch")

    def finish_replacement(self) -> None:
        """With the server stopped, replace `data` and delete the logs. After a kill, it can be run again."""
        if self.replacement_data.exists():
            for path in (self.data, self.home / "logs", self.log):
                remove_path(path)
            self.replacement_data.rename(self.data)

    def remove_scratch(self) -> None:
        scratch = self.scratch_process
        if scratch.home.exists():
            scratch.stop_process(force=True)
            remove_path(scratch.home)

    @property
    def _first_start_marker(self) -> Path:
        """Exists until the first start succeeds: Neo4j cannot recover a partially created store."""
        return self.data / "unborn"

    def find_process(self) -> psutil.Process | None:
        """Match by command line, since a PID file could be stale or missing."""
        for process in psutil.process_iter(["cmdline"]):
            if {_MAIN_CLASS, f"--home-dir={self.home}"} <= set(process.info["cmdline"] or ()):
                return process
        return None

    def read_ports(self) -> Ports:
        path = self.home / "ports.json"
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return Ports(stored.get("bolt", 0), stored.get("http", 0))

    def get_connection(self) -> Connection:
        ports = self.read_ports()
        password = (self.home / "password").read_text("ascii").strip()
        page = f"http://{HOST}:{ports.http}/browser/"
        return Connection(f"bolt://{HOST}:{ports.bolt}", "neo4j", password, "neo4j", page, is_local=True)

    def write_config(self, ports: Ports, style: str = "{}") -> None:
        for directory in ("conf", "import"):
            (self.home / directory).mkdir(parents=True, exist_ok=True)
        write_atomically(self.home / "ports.json", json.dumps({"bolt": ports.bolt, "http": ports.http}))
        write_atomically(self.home / "conf" / "neo4j.conf", render_server_config(ports, self.settings, style))

    def launch_process(self, pages: Mapping[str, str]) -> None:
        """Start the server, with `pages` added to its Browser, and return before it is ready."""
        browser_directory = distribution.fetch_browser(pages, self.settings, self.progress)
        self.check_disk_space()
        with translate_disk_errors(self.home):
            self.finish_replacement()
            self.write_config(find_free_ports(self.read_ports()), pages.get(STYLE_PAGE, "{}"))
            if self._first_start_marker.exists() or not (self.data / "databases").exists():
                for directory in ("databases", "transactions"):
                    remove_path(self.data / directory)
                self.data.mkdir(exist_ok=True)
                self._first_start_marker.touch()
            if not ((self.data / "dbms" / "auth.ini").exists() and (self.home / "password").exists()):
                self._set_password()
            arguments = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}", "--console-mode"]
            with self.log.open("wb") as log:
                process = subprocess.Popen(
                    [*self._build_java_command(browser_directory), _MAIN_CLASS, *arguments],
                    cwd=self.home,
                    env=self._build_environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    # It may serve other commands after this one is interrupted.
                    start_new_session=True,
                )
        threading.Thread(target=process.wait, daemon=True).start()

    def has_started(self) -> bool:
        """Return True if the running server has logged that it is ready."""
        started = self.log.exists() and b"INFO  Started." in self.log.read_bytes()
        if started:
            self._first_start_marker.unlink(missing_ok=True)
        return started

    def stop_process(self, *, force: bool = False) -> None:
        if process := self.find_process():
            with suppress(psutil.NoSuchProcess):
                if force or (not self.has_started() and self._first_start_marker.exists()):
                    process.kill()
                process.terminate()
                # A container may have no init process to reap it, so a zombie counts as terminated.
                for _ in range(_STOP_TIMEOUT_SECONDS * 20):
                    with suppress(psutil.TimeoutExpired):
                        process.wait(0.05)
                    if not process.is_running() or (
                        process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
                    ):
                        return
                process.kill()

    def run_admin_command(self, *arguments: str) -> None:
        result = subprocess.run(
            [*self._build_java_command(), "org.neo4j.cli.AdminTool", *arguments],
            cwd=self.home,
            env=self._build_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if result.returncode:
            self.log.write_bytes(result.stdout + result.stderr)
            raise self.create_error(f"run `{arguments[0]} {arguments[1]}`")

    def create_error(self, action: str) -> AttentoError:
        self.check_disk_space()
        fix = ", and check that ATTENTO_JAVA points to Java 21" if self.settings.java else ""
        return AttentoError(f"Neo4j could not {action}: read {self.log} for the cause{fix}.")

    def check_disk_space(self) -> None:
        if shutil.disk_usage(self.home).free < _MIN_FREE_BYTES:
            raise create_disk_full_error(self.home)

    def _set_password(self) -> None:
        """Users are stored in the `system` database, which Neo4j recreates; it does not contain the graph."""
        for directory in ("databases/system", "transactions/system", "dbms"):
            remove_path(self.data / directory)
        password = self.home / "password"
        if not password.exists():
            write_atomically(password, secrets.token_hex(16))
        # Passed as a file, so that the password does not appear in the process list.
        self.run_admin_command("dbms", "set-initial-password", "@password")

    def _build_java_command(self, *class_path: Path) -> list[str]:
        jars = distribution.fetch_server_jars(self.settings, self.progress) / "*"
        return [
            str(distribution.fetch_java(self.settings, self.progress)),
            f"-Xmx{self.settings.neo4j_heap}",
            *_ADD_OPENS_OPTIONS,
            # On a few cores, the default collector's background work slows a build by a tenth.
            "-XX:+UseParallelGC",
            "-cp",
            os.pathsep.join([str(jars), *map(str, class_path)]),
        ]

    def _build_environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        return inherited | {"NEO4J_HOME": str(self.home)}
