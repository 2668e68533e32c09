"""Schedules the work of requests, so that an expensive one neither delays cheap ones nor starves.

Each request is a `Job`, which is charged as its work is done. It starts in the foreground, and moves to the
background once its cost exceeds `MAX_FOREGROUND_COST`. All threads share the GIL, so a separate thread pool
would not protect the foreground: background work pauses, at its preemption points, while a foreground job
exists.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from time import monotonic, thread_time
from typing import TypeVar

from attento.graphql.errors import CancelledRequestError
from attento.runtime.preemption import use_preemption_handler

T = TypeVar("T")

MAX_FOREGROUND_COST = 0.1
"""A cost is in CPU seconds: measured in worker threads, and estimated for other work."""
CALL_COST = 0.002
"""The estimated cost of a blocking call outside its thread: in the event loop and in Neo4j."""
COST_QUANTUM = 0.1
"""Background jobs whose costs differ by less do not preempt each other."""
BACKGROUND_SLOT_COUNT = 2
MAX_PAUSE_SECONDS, MIN_SLICE_SECONDS = 0.01, 0.005
"""While the foreground stays busy, background work alternates between a pause and a time slice."""


class Job:
    """The work of one request. Its blocking calls run one at a time, however many fields it has."""

    def __init__(self, scheduler: "Scheduler", number: int, on_abort: Callable[[], None]) -> None:
        self._scheduler, self.number, self._on_abort = scheduler, number, on_abort
        self._call_lock = asyncio.Lock()
        self.cost = 0.0
        self.error: Exception | None = None

    @property
    def is_background(self) -> bool:
        return self.cost > MAX_FOREGROUND_COST

    def add_cost(self, cost: float) -> None:
        self.cost += cost
        if self.is_background:
            self._scheduler.demote_job(self)

    def cancel_work(self, error: Exception) -> None:
        """Raise `error` in the running call, at its next preemption point, and in every later call."""
        self.error = self.error or error
        self._scheduler.wake_calls()

    def abort_request(self, error: Exception) -> None:
        """Cancel the work, and respond without waiting for it to stop."""
        self.cancel_work(error)
        self._on_abort()

    def raise_if_cancelled(self) -> None:
        if self.error:
            raise self.error.with_traceback(None)

    async def run_call(self, function: Callable[[], T], foreground_slots: asyncio.Semaphore) -> T:
        """Run `function` in a thread. It holds one of `foreground_slots` until the job is demoted."""
        loop, has_slot = asyncio.get_running_loop(), False

        def release_slot() -> None:
            nonlocal has_slot
            if has_slot:
                has_slot = False
                foreground_slots.release()

        async with self._call_lock:
            self.add_cost(CALL_COST)
            self.raise_if_cancelled()
            has_slot = not self.is_background and await foreground_slots.acquire()
            call = _Call(self, lambda: has_slot and loop.call_soon_threadsafe(release_slot))
            try:
                return await self._scheduler.submit_call(call, function)
            finally:
                release_slot()

    async def yield_to_foreground(self) -> None:
        """A preemption point for work on the event loop."""
        await asyncio.sleep(self._scheduler.compute_pause_seconds() if self.is_background else 0)
        self.raise_if_cancelled()


@dataclass(eq=False, slots=True)
class _Call:
    job: Job
    on_demotion: Callable[[], object]
    charged_thread_time: float = 0.0

    def charge_job(self) -> None:
        previous, self.charged_thread_time = self.charged_thread_time, thread_time()
        self.job.add_cost(self.charged_thread_time - previous)


class Scheduler:
    def __init__(self, max_job_count: int) -> None:
        # A paused call keeps its thread, so each job may need one. They are created on demand.
        self._executor = ThreadPoolExecutor(max_job_count + BACKGROUND_SLOT_COUNT, "attento-job")
        self._condition = threading.Condition()
        self._job_numbers = count()
        self._jobs: set[Job] = set()
        self._foreground_jobs: set[Job] = set()
        self._background_calls: set[_Call] = set()
        self._running_calls: set[_Call] = set()
        self._pause_end = 0.0
        self._shutdown_error: Exception | None = None

    @contextmanager
    def open_job(self, on_abort: Callable[[], None]) -> Iterator[Job]:
        """Yield a new job, and cancel whatever remains of its work afterwards."""
        job = Job(self, next(self._job_numbers), on_abort)
        self._jobs.add(job)
        self._foreground_jobs.add(job)
        try:
            yield job
        finally:
            self._jobs.remove(job)
            self._foreground_jobs.discard(job)
            job.cancel_work(CancelledRequestError("The request has ended."))

    def abort_jobs(self, error: Exception) -> None:
        for job in list(self._jobs):
            job.abort_request(error)

    def begin_shutdown(self) -> None:
        """Cancel each job that is in the background, or later moves there. Foreground jobs finish."""
        self._shutdown_error = CancelledRequestError("The server is shutting down; try again shortly.")
        for job in self._jobs - self._foreground_jobs:
            job.abort_request(self._shutdown_error)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def demote_job(self, job: Job) -> None:
        if job in self._foreground_jobs:
            self._foreground_jobs.discard(job)
            job.error = job.error or self._shutdown_error
            self.wake_calls()

    def wake_calls(self) -> None:
        with self._condition:
            self._condition.notify_all()

    def compute_pause_seconds(self) -> float:
        """Return how long background work must pause now, unless the foreground becomes idle sooner."""
        if not self._foreground_jobs:
            return 0.0
        if (now := monotonic()) >= self._pause_end + MIN_SLICE_SECONDS:
            self._pause_end = now + MAX_PAUSE_SECONDS
        return max(self._pause_end - now, 0.0)

    def submit_call(self, call: _Call, function: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._executor, self._execute_call, call, function)

    def _execute_call(self, call: _Call, function: Callable[[], T]) -> T:
        call.charged_thread_time = thread_time()
        try:
            self._preempt_call(call)
            with use_preemption_handler(lambda: self._preempt_call(call)):
                return function()
        finally:
            call.charge_job()
            if call in self._background_calls:
                with self._condition:
                    self._background_calls.remove(call)
                    self._running_calls.discard(call)
                    self._condition.notify_all()

    def _preempt_call(self, call: _Call) -> None:
        call.charge_job()
        call.job.raise_if_cancelled()
        if not call.job.is_background:
            return
        with self._condition:
            if call not in self._background_calls:
                self._background_calls.add(call)
                call.on_demotion()
            while not call.job.error:
                if not self._is_selected(call):
                    if call in self._running_calls:
                        self._running_calls.remove(call)
                        self._condition.notify_all()
                    self._condition.wait()
                elif len(self._running_calls - {call}) >= BACKGROUND_SLOT_COUNT:
                    self._condition.wait()
                else:
                    self._running_calls.add(call)
                    if not (pause_seconds := self.compute_pause_seconds()):
                        return
                    self._condition.wait(pause_seconds)
        call.job.raise_if_cancelled()

    def _is_selected(self, call: _Call) -> bool:
        """One slot is for the oldest job, so that none starves, and the other for the cheapest so far."""
        oldest = min(self._background_calls, key=lambda other: other.job.number)
        return call is oldest or call is min(
            self._background_calls - {oldest},
            key=lambda other: (other.job.cost // COST_QUANTUM, other.job.number),
        )
