"""Run the `attento` command in a subprocess and monitor its memory."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urljoin

import psutil

ATTENTO = Path(sys.executable).with_name("attento")


@contextmanager
def start_server(command, environment=None):
    """Start a server; yield its GraphQL URL, parsed from its first output line, and its process."""
    with subprocess.Popen(
        command, env={**os.environ, **(environment or {})}, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield urljoin(server.stdout.readline().split()[-1], "/graphql"), psutil.Process(server.pid)
        finally:
            server.terminate()
            server.communicate()


def build_serve_command(workspace):
    return [ATTENTO, "serve", "--port", "0", "--workspace", workspace]


class PeakMemoryMonitor(threading.Thread):
    """Samples the peak resident memory of `pid`. Its only child process, Neo4j, is excluded."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self._process, self._stop_event, self.gigabytes = psutil.Process(pid), threading.Event(), 0.0

    def run(self):
        with suppress(psutil.NoSuchProcess):
            while not self._stop_event.wait(0.05):
                self.gigabytes = max(self.gigabytes, self._process.memory_info().rss / 1e9)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._stop_event.set()
        self.join()
