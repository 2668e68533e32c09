"""Connects to an existing Ray cluster, never starting one, and maps a stage over it."""

import pickle
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import count
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from attento.errors import AttentoError

T = TypeVar("T")
Result = TypeVar("Result")

RESPONSE_TIMEOUT_SECONDS = 5
JOIN_TIMEOUT_SECONDS = 45
_SHARDS_PER_CORE = 2
_DRIVER_CODE = "from attento.runtime.ray_driver import run_driver; run_driver()"


@contextmanager
def connect_to_cluster(address: str) -> Iterator["RayCluster"]:
    _check_address(address)
    client_end, driver_end = Pipe()
    with (
        client_end,
        subprocess.Popen(
            [sys.executable, "-P", "-c", _DRIVER_CODE, address, str(driver_end.fileno())],
            pass_fds=[driver_end.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as driver,
    ):
        driver_end.close()
        cluster = RayCluster(client_end)
        try:
            if error := cluster.wait_for_join_error():
                raise AttentoError(
                    f"Could not join a Ray cluster at {address} ({error}): run Attento on one of its nodes, "
                    "with its token and the same Ray and Python."
                )
            yield cluster
        finally:
            driver.kill()
            cluster.listener.join(RESPONSE_TIMEOUT_SECONDS)


def _check_address(address: str) -> None:
    if not find_spec("ray"):
        raise AttentoError("Ray is not installed: install Attento again with its `ray` extra.")
    # Require HOST:PORT: given "local" or an empty address, Ray would start a cluster.
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 2**16:
        raise AttentoError("A Ray address is HOST:PORT, as `ray start --head` prints it: correct --ray.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), RESPONSE_TIMEOUT_SECONDS).close()
    except (OSError, UnicodeError):
        raise AttentoError(f"Cannot connect to {address}: start the cluster, or correct --ray.") from None


class RayCluster:
    """A thread-safe `map` that communicates with the `ray_driver` process through a pipe."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._send_lock, self._condition = pipe, threading.Lock(), threading.Condition()
        self._ids, self._core_count = count(), 0
        self._results: dict[int, bytes] = {}
        self._error: str | None = None
        self.listener = threading.Thread(target=self._receive_messages, daemon=True)
        self.listener.start()

    def wait_for_join_error(self) -> str | None:
        with self._condition:
            has_responded = self._condition.wait_for(
                lambda: self._core_count or self._error, JOIN_TIMEOUT_SECONDS
            )
            return self._error if has_responded else "the service there does not respond as a Ray head node"

    def __call__(self, stage: Callable[[T], Result], shards: Iterable[T]) -> Iterator[Result]:
        """Send `stage` once, and limit the shards in flight to `_SHARDS_PER_CORE` per core."""
        stage_id, pending_ids, is_stage_sent = next(self._ids), deque[int](), False
        for shard in shards:
            if not is_stage_sent:
                self._send_message("stage", stage_id, pickle.dumps(stage))
                is_stage_sent = True
            pending_ids.append(next(self._ids))
            self._send_message("shard", stage_id, (pending_ids[-1], pickle.dumps(shard)))
            if len(pending_ids) > _SHARDS_PER_CORE * self._core_count:
                yield self._wait_for_result(pending_ids.popleft())
        while pending_ids:
            yield self._wait_for_result(pending_ids.popleft())
        if is_stage_sent:
            self._send_message("done", stage_id, None)

    def _wait_for_result(self, task_id: int) -> Any:
        with self._condition:
            self._condition.wait_for(lambda: task_id in self._results or self._error)
            if task_id not in self._results:
                raise AttentoError(
                    f"The Ray cluster failed ({self._error}): check that its nodes are up, with free "
                    "memory and the same Attento version, or run the command again without --ray."
                )
            pickled = self._results.pop(task_id)
        result, error = pickle.loads(pickled)
        if error:
            raise error
        return result

    def _send_message(self, message_type: str, stage_id: int, payload: object) -> None:
        # The listener detects a terminated driver, and `_wait_for_result` reports it.
        with self._send_lock, suppress(OSError):
            self._pipe.send((message_type, stage_id, payload))

    def _receive_messages(self) -> None:
        while not self._error:
            try:
                message_type, payload = self._pipe.recv()
            except (EOFError, OSError):
                message_type, payload = "error", "the connection to it was lost"
            with self._condition:
                if message_type == "result":
                    self._results[payload[0]] = payload[1]
                elif message_type == "cores" and payload:
                    self._core_count = payload
                else:
                    self._error = payload or "it has no CPUs"
                self._condition.notify_all()
        # Discard further messages: a driver with a full pipe would stop reading and block its senders.
        with suppress(EOFError, OSError):
            while True:
                self._pipe.recv_bytes()
