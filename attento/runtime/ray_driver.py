"""The process that joins a Ray cluster for Attento, and the task that runs a shard on a worker.

Ray kills a driver when its node dies, and retries a wrong address for minutes. The driver is therefore a
separate process, which relays pickles between Attento and the cluster.
"""

import logging
import os
import pickle
import sys
import threading
import time
from functools import lru_cache, partial
from importlib.metadata import version
from multiprocessing.connection import Connection
from typing import Any

import ray
from ray.exceptions import RayTaskError

_MAX_RETRIES = 5
_CORE_POLL_INTERVAL_SECONDS = 2.0


def run_shard(client_version: str, stage: list[Any], shard: bytes) -> bytes:
    """Return a pickled `(result, error)`, so that the client raises a stage's error as a local run would."""
    if client_version != version("attento"):
        raise RuntimeError(f"a node has Attento {version('attento')}, not {client_version}")
    function, items = _load_stage(stage[0]), pickle.loads(shard)
    try:
        return pickle.dumps((function(items), None))
    except Exception as error:
        return pickle.dumps((None, error))


@lru_cache(maxsize=1)
def _load_stage(reference: Any) -> Any:
    return pickle.loads(ray.get(reference))


class Driver:
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._lock = pipe, threading.Lock()
        self._stages: dict[int, Any] = {}

    def serve_requests(self, address: str) -> None:
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except Exception as error:
            self._send_error(error)
            return
        threading.Thread(target=self._poll_core_count, daemon=True).start()
        task = ray.remote(run_shard).options(max_retries=_MAX_RETRIES, scheduling_strategy="SPREAD")
        client_version = version("attento")
        while True:
            message_type, stage_id, payload = self._pipe.recv()
            if message_type == "stage":
                self._stages[stage_id] = ray.put(payload)
            elif message_type == "done":
                del self._stages[stage_id]
            else:
                task_id, shard = payload
                # Wrapped in a list, the stage is passed by reference, and a worker fetches it only once.
                reference: Any = task.remote(client_version, [self._stages[stage_id]], shard)
                reference.future().add_done_callback(partial(self._send_result, task_id))

    def _send_result(self, task_id: int, future: Any) -> None:
        if error := future.exception():
            self._send_error(error.cause if isinstance(error, RayTaskError) else error)
        else:
            self._send_message("result", (task_id, future.result()))

    def _poll_core_count(self) -> None:
        while True:
            self._send_message("cores", int(ray.cluster_resources().get("CPU", 0)))
            time.sleep(_CORE_POLL_INTERVAL_SECONDS)

    def _send_error(self, error: BaseException) -> None:
        first_sentence = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        self._send_message("error", first_sentence or type(error).__name__)

    def _send_message(self, message_type: str, payload: object) -> None:
        with self._lock:
            self._pipe.send((message_type, payload))


def run_driver() -> None:
    try:
        Driver(Connection(int(sys.argv[2]))).serve_requests(sys.argv[1])
    finally:
        # The client has exited or finished. The cluster frees a lost driver's tasks and data.
        os._exit(0)
