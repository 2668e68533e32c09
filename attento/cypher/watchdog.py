"""Detection of a server that has stopped responding: the driver would block for minutes on its socket."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

POLL_INTERVAL_SECONDS = 0.5
MIN_STALL_SECONDS = 1.0
"""The server is probed only while an operation has been pending for this long."""


class Watchdog:
    """Calls `abort_operations` if `is_unresponsive` returns True while a watched operation is stalled."""

    def __init__(self, is_unresponsive: Callable[[], bool], abort_operations: Callable[[], object]) -> None:
        self.has_timed_out = False
        """True from a probe that times out until one that does not."""
        self._is_unresponsive, self._abort_operations = is_unresponsive, abort_operations
        self._lock = threading.Lock()
        self._start_times: dict[object, float] = {}
        self._is_running = False

    @contextmanager
    def watch_operation(self) -> Iterator[None]:
        token = object()
        with self._lock:
            self._start_times[token] = time.monotonic()
            if not self._is_running:
                threading.Thread(target=self._poll_server, name="attento-watchdog", daemon=True).start()
                self._is_running = True
        try:
            yield
        finally:
            with self._lock:
                del self._start_times[token]

    def _poll_server(self) -> None:
        while True:
            time.sleep(POLL_INTERVAL_SECONDS)
            with self._lock:
                if not (self._start_times or self.has_timed_out):
                    self._is_running = False
                    return
                now = time.monotonic()
                stall_seconds = now - min(self._start_times.values(), default=now)
            if self.has_timed_out or stall_seconds >= MIN_STALL_SECONDS:
                self.has_timed_out = self._is_unresponsive()
                if self.has_timed_out:
                    self._abort_operations()
