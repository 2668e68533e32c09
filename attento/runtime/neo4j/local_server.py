"""The workspace's local Neo4j, shared by commands: the first client starts it and the last stops it."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from filelock import FileLock, Timeout

from attento.errors import AttentoError
from attento.runtime.files import remove_path, sync_directory, translate_disk_errors
from attento.runtime.neo4j.connection import Connection
from attento.runtime.neo4j.process import Neo4jProcess
from attento.runtime.progress import Progress
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace

_START_TIMEOUT_SECONDS = 600
# Another process may bind a port between its selection and Neo4j's startup.
_MAX_START_ATTEMPTS = 3
_MAX_COPY_ATTEMPTS = 3


class LocalServer:
    """One client's handle on the server. Each client has its own lock, so a killed one is not counted."""

    def __init__(
        self, workspace: Workspace, settings: Settings, progress: Progress, pages: Mapping[str, str]
    ) -> None:
        self.process = Neo4jProcess(workspace.neo4j, settings, progress)
        self._workspace = workspace
        self._pages = pages
        self._pin_marker = workspace.neo4j / "pinned"
        self._client_lock_name = f"user-{secrets.token_hex(8)}"

    @contextmanager
    def acquire_server(self) -> Iterator[None]:
        """Start the server or attach to the running one, without waiting until it is ready."""
        client_lock = self._workspace.create_lock(self._client_lock_name)
        try:
            with self._workspace.create_lock("server"):
                client_lock.acquire()
                if not self.process.find_process():
                    self._pin_marker.unlink(missing_ok=True)
                    self.process.launch_process(self._pages)
            yield
        finally:
            client_lock.release()
            self.stop_if_unused()

    def get_connection(self) -> Connection:
        """Wait until the server is ready, and restart it if it has crashed."""
        with self._workspace.create_lock("server"):
            return self._wait_until_ready()

    def kill_process(self) -> None:
        """Kill the server after a failed write: a clean shutdown would corrupt its transaction log."""
        with self._workspace.create_lock("server"):
            self.process.stop_process(force=True)

    @contextmanager
    def pause_server(self) -> Iterator[None]:
        """Stop the server for the duration of the block; its clients block meanwhile."""
        with self._workspace.create_lock("server"):
            was_running = self.process.find_process() is not None
            self.process.stop_process()
            self.process.finish_replacement()
            try:
                yield
            finally:
                if was_running and (self.is_pinned or self._count_clients()):
                    self._wait_until_ready()

    def recover_store(self) -> None:
        """Within `pause_server`, run Neo4j's crash recovery on the store of a killed server."""
        self._wait_until_ready()
        self.process.stop_process()

    def rebuild_store(self, copy_graph: Callable[[Connection], None]) -> None:
        """Replace the store with a new one, since deleted values stay in Neo4j's files and logs.

        `copy_graph` receives an empty second server to fill. The store is served meanwhile, so the copy is
        discarded if anyone commits to it. The caller holds the server and the build lock.
        """
        process, scratch = self.process, self.process.scratch_process
        for _ in range(_MAX_COPY_ATTEMPTS):
            self.get_connection()
            log_position = self._get_log_position()
            with translate_disk_errors(process.home), self._open_scratch() as connection:
                copy_graph(connection)
                scratch.stop_process()
                with self._workspace.create_lock("server"):
                    process.stop_process()
                    if is_current := self._get_log_position() == log_position:
                        self._replace_data()
                    if self.is_pinned or self._count_clients() > 1:
                        self._wait_until_ready()
            if is_current:
                return
        raise AttentoError(
            "The graph is built, but was edited during each attempt to erase deleted text from its files: "
            "run `attento build` again while nobody writes to it."
        )

    @contextmanager
    def _open_scratch(self) -> Iterator[Connection]:
        process, scratch = self.process, self.process.scratch_process
        process.remove_scratch()
        try:
            shutil.copytree(process.data / "dbms", scratch.data / "dbms")
            shutil.copy(process.home / "password", scratch.home)
            yield self._wait_until_ready(scratch)
        finally:
            process.remove_scratch()

    def _replace_data(self) -> None:
        """Keep the `system` database, which contains the users. The rename is the commit point."""
        process, scratch = self.process, self.process.scratch_process
        for directory in ("databases/system", "transactions/system"):
            remove_path(scratch.data / directory)
            shutil.copytree(process.data / directory, scratch.data / directory)
        sync_directory(scratch.data)
        scratch.data.rename(process.replacement_data)
        process.finish_replacement()

    def _get_log_position(self) -> tuple[int, int]:
        """Return the number and size of the last transaction log, to which every commit appends."""
        logs = (self.process.data / "transactions" / "neo4j").glob("neostore.transaction.db.*")
        last_log = max(logs, key=lambda path: int(path.suffix[1:]))
        return int(last_log.suffix[1:]), last_log.stat().st_size

    @property
    def is_pinned(self) -> bool:
        """A pinned server keeps running after its last client exits."""
        return self._pin_marker.exists()

    def pin_server(self) -> None:
        self._pin_marker.touch()

    def unpin_server(self) -> None:
        self._pin_marker.unlink(missing_ok=True)

    def stop_if_unused(self) -> None:
        with self._workspace.create_lock("server"):
            if not self._count_clients():
                self.process.remove_scratch()
                if not self.is_pinned:
                    self.process.stop_process()

    def _count_clients(self) -> int:
        client_count = 0
        for path in (self._workspace.root / "locks").glob("user-*.lock"):
            try:
                with FileLock(path, blocking=False):
                    pass
            except Timeout:
                client_count += 1
            else:
                path.unlink(missing_ok=True)
        return client_count

    def _wait_until_ready(self, process: Neo4jProcess | None = None) -> Connection:
        process = process or self.process
        deadline = time.monotonic() + _START_TIMEOUT_SECONDS
        launch_count = 0
        while time.monotonic() < deadline:
            if not process.find_process():
                if launch_count == _MAX_START_ATTEMPTS:
                    break
                launch_count += 1
                process.launch_process(self._pages)
            elif process.has_started():
                return process.get_connection()
            time.sleep(0.1)
        # The log of a scratch server is deleted with it.
        if process is not self.process and process.log.exists():
            shutil.copy(process.log, self.process.home / "scratch.log")
            raise AttentoError(f"A second Neo4j could not start: read {self.process.home / 'scratch.log'}.")
        raise process.create_error("start")
