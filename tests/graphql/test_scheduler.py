"""The order of work. Each wait is for an event; TIMEOUT_SECONDS only ends a test that has failed."""

import asyncio
import threading
from contextlib import ExitStack, closing

import pytest

from attento.graphql import scheduler as scheduler_module
from attento.graphql.errors import CancelledRequestError
from attento.graphql.scheduler import Scheduler
from attento.runtime.preemption import check_preemption, iterate_preemptibly

TIMEOUT_SECONDS = 60


class Harness(ExitStack):
    def __init__(self):
        super().__init__()
        self.scheduler = self.enter_context(closing(Scheduler(8)))
        self.slots = asyncio.Semaphore(1)
        self.aborted_names = []

    def open_job(self, name, cost=0.0):
        job = self.enter_context(self.scheduler.open_job(lambda: self.aborted_names.append(name)))
        job.add_cost(cost)
        return job

    def start_call(self, job, function):
        return asyncio.create_task(job.run_call(function, self.slots))

    async def wait_for_blocked_calls(self, count):
        await wait_until(lambda: len(self.scheduler._condition._waiters) == count)


async def wait_until(predicate):
    while not predicate():
        await asyncio.sleep(0.001)


def run_scenario(scenario):
    async def run_with_harness():
        with Harness() as harness:
            await asyncio.wait_for(scenario(harness), TIMEOUT_SECONDS)

    asyncio.run(run_with_harness())


def run_until_cancelled(started):
    while True:
        check_preemption()
        started.set()


@pytest.fixture
def unbounded_pauses(monkeypatch):
    monkeypatch.setattr(scheduler_module, "MAX_PAUSE_SECONDS", 10 * TIMEOUT_SECONDS)


@pytest.mark.usefixtures("unbounded_pauses")
def test_background_work_pauses_until_the_foreground_is_idle():
    async def scenario(harness):
        steps = []
        with harness.scheduler.open_job(pytest.fail) as cheap:
            expensive = harness.start_call(
                harness.open_job("expensive", 1), lambda: steps.append("expensive")
            )
            await harness.wait_for_blocked_calls(1)
            await harness.start_call(cheap, lambda: steps.append("cheap"))
        await expensive
        assert steps == ["cheap", "expensive"]

    run_scenario(scenario)


def test_background_work_finishes_though_the_foreground_is_never_idle():
    async def scenario(harness):
        harness.open_job("cheap")
        job = harness.open_job("expensive", 1)
        assert await harness.start_call(job, lambda: sum(iterate_preemptibly(range(1000)))) == 499_500

    run_scenario(scenario)


@pytest.mark.usefixtures("unbounded_pauses")
def test_a_call_is_charged_as_it_runs_and_gives_up_its_foreground_slot():
    async def scenario(harness):
        expensive, cheap, started = (
            harness.open_job("expensive"),
            harness.open_job("cheap"),
            threading.Event(),
        )
        call = harness.start_call(expensive, lambda: run_until_cancelled(started))
        await wait_until(started.is_set)
        assert await harness.start_call(cheap, lambda: expensive.is_background)
        expensive.cancel_work(ValueError("cancelled"))
        with pytest.raises(ValueError, match="cancelled"):
            await call

    run_scenario(scenario)


def test_the_oldest_and_then_the_cheapest_background_jobs_run():
    async def scenario(harness):
        jobs = {
            name: harness.open_job(name, cost) for name, cost in zip("abcde", (9, 8, 7, 1, 4), strict=True)
        }
        started_names, releases = [], {name: threading.Event() for name in jobs}

        def start_call(name):
            def wait_for_release():
                started_names.append(name)
                releases[name].wait(TIMEOUT_SECONDS)

            return harness.start_call(jobs[name], wait_for_release)

        calls = [start_call("a"), start_call("b")]
        await wait_until(lambda: len(started_names) == 2)
        calls += map(start_call, "cde")
        await harness.wait_for_blocked_calls(3)
        releases["b"].set()
        await wait_until(lambda: len(started_names) == 3)
        releases["a"].set()
        await wait_until(lambda: len(started_names) == 4)
        releases["c"].set(), releases["d"].set(), releases["e"].set()
        await asyncio.gather(*calls)
        assert started_names[2:] == ["d", "c", "e"]

    run_scenario(scenario)


def test_the_calls_of_one_job_run_one_at_a_time_and_stop_when_it_is_cancelled():
    async def scenario(harness):
        harness.slots = asyncio.Semaphore(16)
        job, started, later_calls = harness.open_job("aliases"), threading.Event(), []
        calls = [harness.start_call(job, lambda: run_until_cancelled(started))]
        calls += [harness.start_call(job, lambda: later_calls.append(1)) for _ in range(99)]
        await wait_until(started.is_set)
        job.cancel_work(error := ValueError())
        assert await asyncio.gather(*calls, return_exceptions=True) == [error] * 100
        assert later_calls == []

    run_scenario(scenario)


def test_shutdown_cancels_background_jobs_and_lets_cheap_ones_finish():
    async def scenario(harness):
        cheap, growing, _ = (
            harness.open_job("cheap"),
            harness.open_job("growing"),
            harness.open_job("large", 1),
        )
        harness.scheduler.begin_shutdown()
        assert harness.aborted_names == ["large"]
        assert await harness.start_call(cheap, lambda: "done") == "done"
        with pytest.raises(CancelledRequestError, match="shutting down"):
            await harness.start_call(growing, lambda: run_until_cancelled(threading.Event()))

    run_scenario(scenario)
